//! What the handles of one action share, and what they may ask of it.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap, VecDeque},
    sync::Arc,
};

use super::{
    Effect, Rules,
    handles::Handles,
    lazy::{Initial, Lazy},
    receive::Channel,
    spec::{CallSpec, JobEnd, JobId, NodeId},
};
use crate::{
    record::{
        self, Cause, ChildEnd, FailedAttempt, Happening, KEPT_FAILED_ATTEMPTS, Mark, Message, SignalRecord, Step,
        StepRecord,
    },
    types::{Millis, Text, Uid},
};

#[derive(Debug)]
pub(super) enum Task {
    Activate,
    /// End as soon as it is safe to, with this cause unless there is an outcome.
    Abort(Cause),
    /// As a cancellation, but for calls only.
    Lose,
    ChildSettled(NodeId),
    Timer,
    Signal(SignalRecord),
    Message(Message),
    ChildEnded(ChildEnd),
    /// Says whether a patch applies.
    Decide(bool),
    Grant(JobId),
    Began(JobId),
    Ended(JobId, JobEnd),
    /// Record nothing more.
    Drop,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Timer {
    pub due: Millis,
    /// Orders timers that are due together.
    pub rank: Millis,
}

impl Timer {
    /// When what it stands for happened.
    pub fn came_at(self) -> Millis {
        if self.rank == Millis::MAX { self.due } else { self.rank }
    }
}

pub(super) struct Context {
    pub uid: Uid,
    pub rules: Rules,
    pub now: Millis,
    /// How far the wall clock is ahead of `now`.
    pub skew: i64,
    /// No mark is earlier than one that the action has come to, so marks keep their order when the clock steps back.
    pub latest_mark: Millis,
    /// The order of the latest outcome.
    pub last_order: u64,
    pub handles: Handles,
    pub tasks: VecDeque<(NodeId, Task)>,
    pub effects: Vec<Effect>,
    pub last_call: Option<Arc<CallSpec>>,
    pub timers: BTreeSet<(Timer, NodeId)>,
    pub queued: Line,
    pub running_jobs: usize,
    pub signals: HashMap<Text, NodeId>,
    pub signals_ended: bool,
    /// While replay may go further: what may not start before it is over.
    pub held_calls: Option<Vec<NodeId>>,
    pub rare: Option<Box<Rare>>,
}

/// Calls that wait for a worker.
#[derive(Default)]
pub(super) struct Line {
    /// Some have left the line since.
    pub nodes: VecDeque<NodeId>,
    pub waiting: usize,
}

/// What only some runs need.
#[derive(Default)]
pub(super) struct Rare {
    /// By the name of the limit that they wait for. None is empty.
    pub limited: BTreeMap<Text, Line>,
    /// Those on which a `receive` waits.
    pub channels: BTreeMap<Text, Channel>,
    pub has_receives: bool,
    /// A message may have come before the timers that are due, and cannot be delivered yet.
    pub timers_are_held: bool,
    pub open_children: usize,
    /// While a cancellation waits for the await that is beginning: its children that have not started.
    pub new_children: Option<Vec<NodeId>>,
    pub undecided_patches: Vec<NodeId>,
    /// Those that apply to the request, and that the code has not come to.
    pub unvisited_patches: BTreeSet<Text>,
}

impl Context {
    pub fn new(uid: Uid, last_order: u64, rules: Rules) -> Self {
        Self {
            uid,
            rules,
            now: 0,
            skew: 0,
            latest_mark: 0,
            last_order,
            handles: Handles::default(),
            tasks: VecDeque::new(),
            effects: Vec::new(),
            last_call: None,
            timers: BTreeSet::new(),
            queued: Line::default(),
            running_jobs: 0,
            signals: HashMap::new(),
            signals_ended: false,
            held_calls: None,
            rare: None,
        }
    }

    pub fn rare(&mut self) -> &mut Rare {
        self.rare.get_or_insert_default()
    }

    /// Calls that follow each other mostly have the same options, and very many can be in memory.
    pub fn share(&mut self, call: CallSpec) -> Arc<CallSpec> {
        let same = self.last_call.take().filter(|last| **last == call);
        Arc::clone(self.last_call.insert(same.unwrap_or_else(|| Arc::new(call))))
    }

    pub fn join_line(&mut self, limit: Option<&Text>, node: NodeId) {
        let line = match limit {
            Some(limit) => self.rare().limited.entry(limit.clone()).or_default(),
            None => &mut self.queued,
        };
        line.waiting += 1;
        line.nodes.push_back(node);
    }

    pub fn leave_line(&mut self, limit: Option<&Text>) {
        let Some(line) = self.line(limit) else { return };
        line.waiting -= 1;
        if let (0, Some(limit)) = (line.waiting, limit) {
            self.rare().limited.remove(limit);
        }
    }

    pub fn line(&mut self, limit: Option<&Text>) -> Option<&mut Line> {
        match limit {
            Some(limit) => self.rare.as_mut()?.limited.get_mut(limit),
            None => Some(&mut self.queued),
        }
    }

    pub fn next_order(&mut self) -> u64 {
        self.last_order += 1;
        self.last_order
    }

    pub fn wall_time(&self) -> Millis {
        self.now.saturating_add_signed(self.skew)
    }
}

/// What every kind of handle keeps between tasks.
#[derive(Clone, Default)]
pub(super) struct Progress {
    pub history: Vec<Mark>,
    pub order: u64,
    pub failed_attempts: Vec<FailedAttempt>,
    pub derived: bool,
    /// Marks that no record holds yet.
    pub fresh: usize,
    pub timer: Option<Timer>,
}

impl Initial for Progress {
    const INITIAL: &Self =
        &Self { history: Vec::new(), order: 0, failed_attempts: Vec::new(), derived: false, fresh: 0, timer: None };
}

/// One handle's view of the context while it performs a task.
pub(super) struct Scope<'a> {
    pub node: NodeId,
    pub id: &'a Text,
    pub progress: &'a mut Lazy<Progress>,
    pub context: &'a mut Context,
}

impl Scope<'_> {
    pub fn now(&self) -> Millis {
        self.context.now
    }

    pub fn after(&self, delay: Millis) -> Millis {
        self.now().saturating_add(delay)
    }

    pub fn mark(&mut self, what: Happening) {
        self.context.latest_mark = self.context.latest_mark.max(self.context.wall_time());
        if self.progress.history.is_empty() {
            // Most handles only start and succeed.
            self.progress.history.reserve_exact(2);
        }
        record::mark(&mut self.progress.history, self.context.latest_mark, what);
        self.progress.fresh += 1;
    }

    /// Keeps the error of the attempt that has just ended.
    pub fn attempt_failed(&mut self, number: u32, cause: &Cause) {
        let Progress { history, failed_attempts, .. } = &mut **self.progress;
        let started_at = history.iter().rfind(|mark| mark.what == Happening::Started).map_or(0, |mark| mark.at);
        if failed_attempts.len() >= KEPT_FAILED_ATTEMPTS {
            failed_attempts.remove(1);
        }
        let ended_at = self.context.wall_time().max(started_at);
        failed_attempts.push(FailedAttempt { number, started_at, ended_at, error: cause.describe() });
    }

    pub fn record(&mut self, step: Step) {
        self.progress.order = if step.is_open() { 0 } else { self.context.next_order() };
        let Progress { history, order, failed_attempts, derived, .. } = &**self.progress;
        let record = StepRecord {
            step,
            history: history.clone(),
            order: *order,
            failed_attempts: failed_attempts.clone(),
            derived: *derived,
        };
        let fresh = std::mem::take(&mut self.progress.fresh);
        self.context.effects.push(Effect::Record { id: self.id.clone(), record, fresh });
    }

    pub fn set_timer(&mut self, at: Option<Millis>) {
        self.replace_timer(at.map(|due| Timer { due, rank: Millis::MAX }));
    }

    /// For what has happened already. It is due by now, even if the clock has since been set back.
    pub fn set_timer_for_past(&mut self, at: Millis) {
        self.replace_timer(Some(Timer { due: at.min(self.now()), rank: at }));
    }

    fn replace_timer(&mut self, timer: Option<Timer>) {
        if self.progress.timer == timer {
            return;
        }
        if let Some(old) = std::mem::replace(&mut self.progress.timer, timer) {
            self.context.timers.remove(&(old, self.node));
        }
        if let Some(timer) = timer {
            self.context.timers.insert((timer, self.node));
        }
    }

    /// Tells whether what would start now must wait until replay is over. It then gets a `Task::Timer`.
    pub fn is_held(&mut self, may_be_recorded: bool) -> bool {
        let lacks_patch = self.context.rare.as_ref().is_some_and(|rare| !rare.unvisited_patches.is_empty());
        let held = self.context.held_calls.as_mut().filter(|_| may_be_recorded || lacks_patch);
        held.map(|held| held.push(self.node)).is_some()
    }

    pub fn send(&mut self, node: NodeId, task: Task) {
        self.context.tasks.push_back((node, task));
    }
}
