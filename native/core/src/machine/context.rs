//! What the handles of one action share, and what they may ask of it.

use std::collections::{BTreeSet, HashMap, VecDeque};

use super::{
    Effect, Rules,
    spec::{JobEnd, JobId, NodeId},
};
use crate::{
    record::{self, Cause, Happening, Mark, SignalRecord, Step, StepRecord},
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
    Grant(JobId),
    Began(JobId),
    Ended(JobId, JobEnd),
}

pub(super) struct Context {
    pub uid: Uid,
    pub rules: Rules,
    pub now: Millis,
    pub tasks: VecDeque<(NodeId, Task)>,
    pub effects: Vec<Effect>,
    pub timers: BTreeSet<(Millis, NodeId)>,
    /// Calls in line for a worker, and some that have left the line since; `queued_calls` counts the former.
    pub queued: VecDeque<NodeId>,
    pub queued_calls: usize,
    pub running_jobs: usize,
    pub signals: HashMap<Text, NodeId>,
    pub signals_ended: bool,
}

impl Context {
    pub fn new(uid: Uid, rules: Rules) -> Self {
        Self {
            uid,
            rules,
            now: 0,
            tasks: VecDeque::new(),
            effects: Vec::new(),
            timers: BTreeSet::new(),
            queued: VecDeque::new(),
            queued_calls: 0,
            running_jobs: 0,
            signals: HashMap::new(),
            signals_ended: false,
        }
    }
}

/// What every kind of handle keeps between tasks.
#[derive(Default)]
pub(super) struct Trail {
    pub history: Vec<Mark>,
    /// Marks that no record holds yet.
    pub fresh: usize,
    pub timer: Option<Millis>,
}

/// One handle's view of the context while it performs a task.
pub(super) struct Scope<'a> {
    pub node: NodeId,
    pub id: &'a Text,
    pub trail: &'a mut Trail,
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
        record::mark(&mut self.trail.history, self.context.now, what);
        self.trail.fresh += 1;
    }

    pub fn record(&mut self, step: Step) {
        let record = StepRecord { step, history: self.trail.history.clone() };
        let fresh = std::mem::take(&mut self.trail.fresh);
        self.context.effects.push(Effect::Record { id: self.id.clone(), record, fresh });
    }

    pub fn set_timer(&mut self, at: Option<Millis>) {
        if let Some(old) = std::mem::replace(&mut self.trail.timer, at) {
            self.context.timers.remove(&(old, self.node));
        }
        if let Some(at) = at {
            self.context.timers.insert((at, self.node));
        }
    }

    pub fn send(&mut self, node: NodeId, task: Task) {
        self.context.tasks.push_back((node, task));
    }
}
