//! The state machine of one loaded action: whether a call replays, runs, reconciles, retries or has timed out.
//!
//! It does no I/O and has no clock. Each input carries the time, and what must happen next comes out as [`Effect`]s,
//! in an order in which any prefix of the records is a valid journal.
//!
//! That time, and every deadline that goes in or out, is on a clock that never steps. Only marks and `ctx.now` are
//! wall-clock times.

mod awaits;
mod call;
mod child;
mod context;
mod effect;
mod group;
mod handles;
mod lazy;
mod node;
mod patch;
mod receive;
pub mod spec;
mod tasks;
mod wait;

use std::{collections::VecDeque, sync::Arc};

use rustc_hash::FxHashMap;

pub use self::effect::{Effect, Job, Settlement};
use self::{
    awaits::{Awaits, Ending},
    context::{Context, Task},
    node::{Kind, Node},
    receive::Mail,
    spec::{CallSpec, FailedHandle, JobEnd, JobId, KindSpec, NodeId, NodeSpec, Policy},
};
use crate::{
    record::{ActionRecord, Cancellation, Cause, ChildEnd, Happening, Mark, SignalRecord, Step, StepRecord},
    types::{Blob, Millis, Text},
};

/// An empty gather never waits, so it comes before every outcome and shares its place with none.
const ORDER_OF_NOTHING: u64 = 1;

/// The list that a large gather has needed is given back.
const KEPT_TASKS: usize = 4_096;

/// The settings that hold for every call of an engine.
#[derive(Clone, Copy, Debug)]
pub struct Rules {
    /// Tells this engine's start records from those that a crash left behind.
    pub boot: u64,
    pub max_calls_per_action: u32,
    pub max_attempts_after_crashes: u32,
    pub reconciler_policy: Policy,
}

/// A handle, with what the journal holds under its id.
#[derive(Debug)]
pub struct Definition {
    pub spec: NodeSpec,
    pub recorded: Option<StepRecord>,
    pub signal: Option<SignalRecord>,
    pub child_end: Option<ChildEnd>,
}

/// Why the action's code may not go on.
#[derive(Debug, PartialEq, Eq)]
pub struct Misuse {
    pub problem: String,
    /// The id under which the journal holds something that the code does not fit.
    pub mismatched: Option<Text>,
}

impl From<String> for Misuse {
    fn from(problem: String) -> Self {
        Self { problem, mismatched: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Mode {
    Open,
    /// The action was stopped: nothing starts, but what is running is recorded.
    Halted,
    /// As `Halted`, and failures are not recorded, since closing may be what caused them.
    Closing,
}

/// What a machine works in during one input.
#[derive(Default)]
pub struct Buffers {
    tasks: VecDeque<(NodeId, Task)>,
    pub effects: Vec<Effect>,
    last_call: Option<Arc<CallSpec>>,
}

pub struct Machine {
    /// The handles that have been awaited and have not settled.
    nodes: FxHashMap<NodeId, Box<Node>>,
    awaits: Awaits,
    /// None of the code can run until it is resumed.
    blocked: bool,
    cancellation: Cancellation,
    /// This run has been interrupted for the action's cancellation.
    cancellation_is_told: bool,
    mode: Mode,
    context: Context,
}

impl Machine {
    pub fn new(action: &ActionRecord, rules: Rules) -> Self {
        Self {
            nodes: FxHashMap::default(),
            awaits: Awaits::default(),
            blocked: false,
            cancellation: action.cancellation.clone(),
            cancellation_is_told: false,
            mode: Mode::Open,
            context: Context::new(action.uid, (u64::from(action.reloads) << 32) + ORDER_OF_NOTHING, rules),
        }
    }

    /// Takes the ids of the handles that the code has made since the last time.
    pub fn declare(&mut self, ids: Vec<Text>) -> Result<(), Misuse> {
        Ok(self.context.handles.declare(ids, self.context.rules.max_calls_per_action)?)
    }

    /// The code has run until it blocked, and has begun to await `roots`.
    ///
    /// `specs` are the handles under those that are new, children first. `define` finds what the journal holds for one,
    /// given its id. All are matched before any is touched.
    pub fn begin_awaits<E: From<Misuse>>(
        &mut self,
        now: Millis,
        specs: Vec<NodeSpec>,
        roots: &[NodeId],
        mut define: impl FnMut(NodeSpec, &Text) -> Result<Definition, E>,
    ) -> Result<(), E> {
        self.context.now = now;
        if self.mode != Mode::Open {
            self.block();
            return Ok(());
        }
        let mut reserved = Vec::new();
        for spec in specs {
            let (node, id) = (spec.node, self.admit(&spec)?);
            reserved.push((node, Box::new(Node::reserve(define(spec, &id)?, &mut self.context)?)));
        }
        if !roots.iter().all(|&root| self.is_awaited(root)) {
            return Err(malformed().into());
        }
        for (id, node) in reserved {
            for child in node.children() {
                if let Some(child) = self.nodes.get_mut(&child) {
                    child.parents.push(id);
                }
            }
            self.nodes.insert(id, node);
            if self.context.handles[id].cancelled {
                self.context.tasks.push_back((id, Task::Abort(Cause::Cancel)));
            }
        }
        if self.cancellation == Cancellation::Requested {
            self.context.rare().new_children = Some(Vec::new());
        }
        // No await may end before all have begun.
        self.blocked = false;
        for &root in roots {
            self.awaits.begin(&mut self.context.handles, root);
            if self.is_cancelled_at(root) || self.context.handles[root].drop_is_due {
                self.context.tasks.push_back((root, Task::Abort(Cause::Cancel)));
            }
            self.work(now);
            self.renew_receives(root);
            self.perform(now, root, Task::Activate);
        }
        self.advance(now);
        self.blocked = true;
        self.resume_earliest();
        self.deliver_cancellation(now);
        let new_children = self.context.rare.as_mut().and_then(|rare| rare.new_children.take());
        new_children.into_iter().flatten().for_each(|child| self.perform(now, child, Task::Timer));
        Ok(())
    }

    /// A run that may not go on records nothing, and the next one makes the note again.
    pub fn note(&mut self, now: Millis, id: Text, value: Blob) {
        if self.mode == Mode::Open {
            self.context.now = now;
            self.context.latest_mark = self.context.wall_time().max(self.context.latest_mark);
            let history = vec![Mark { at: self.context.latest_mark, what: Happening::Succeeded }];
            let record =
                StepRecord { step: Step::Note(value), history, order: 0, failed_attempts: Vec::new(), derived: false };
            self.context.effects.push(Effect::Record { id, record, fresh: 1 });
        }
    }

    /// The code has returned a value.
    pub fn require_nothing_forgotten(&self) -> Result<(), Misuse> {
        Ok(self.context.handles.require_nothing_forgotten()?)
    }

    /// Returns the call that gets new attempts if the action, which this handle has failed, is resumed.
    pub fn call_to_resume(&self, failed: FailedHandle) -> Option<Text> {
        let handle = self.context.handles.get(failed.node)?;
        (handle.may_be_resumed && !failed.result_was_lost).then(|| handle.id.clone())
    }

    pub fn cancel(&mut self, now: Millis, node: NodeId) {
        self.context.handles.cancel(node);
        if self.mode == Mode::Open {
            self.perform(now, node, Task::Abort(Cause::Cancel));
        }
    }

    /// Returns whether the handle's own record now shows it. Otherwise a later run would not know.
    pub fn cancel_id(&mut self, now: Millis, id: &Text) -> bool {
        let Some(node) = self.context.handles.find(id) else {
            self.context.handles.cancel_id(id.clone());
            return false;
        };
        self.cancel(now, node);
        self.context.handles[node].order > 0
    }

    /// Lets go of a call whose record has been changed from outside. The run must not go on after this.
    pub fn drop_step(&mut self, now: Millis, id: &Text) {
        if let Some(node) = self.context.handles.find(id) {
            self.perform(now, node, Task::Drop);
        }
    }

    pub fn cancel_action(&mut self, now: Millis) {
        if self.cancellation == Cancellation::None {
            self.cancellation = Cancellation::Requested;
            self.deliver_cancellation(now);
        }
    }

    pub fn signal(&mut self, now: Millis, id: &Text, signal: SignalRecord) {
        self.advance(now);
        if let Some(&node) = self.context.signals.get(id) {
            self.perform(now, node, Task::Signal(signal));
        } else if let Some(node) = self.context.handles.find(id).and_then(|node| self.nodes.get_mut(&node)) {
            node.keep_signal(signal);
        }
    }

    pub fn end_signals(&mut self, now: Millis) {
        self.advance(now);
        self.context.signals_ended = true;
        let mut waiting: Vec<_> = self.context.signals.values().copied().collect();
        waiting.sort_unstable();
        waiting.into_iter().for_each(|node| self.perform(now, node, Task::Abort(Cause::NoSignal)));
    }

    /// Offers a free worker to the calls of this limit, or to those of none. Returns whether one took it.
    pub fn grant(&mut self, now: Millis, job: JobId, limit: Option<&Text>) -> bool {
        while self.mode == Mode::Open
            && let Some(node) = self.context.line(limit).and_then(|line| line.nodes.pop_front())
        {
            if self.nodes.get(&node).is_some_and(|node| matches!(&node.kind, Kind::Call(call) if call.is_queued())) {
                self.perform(now, node, Task::Grant(job));
                return true;
            }
        }
        false
    }

    pub fn job_began(&mut self, at: Millis, node: NodeId, job: JobId) {
        self.perform(at, node, Task::Began(job));
    }

    pub fn job_ended(&mut self, now: Millis, node: NodeId, job: JobId, end: JobEnd) {
        let recordable = self.mode != Mode::Closing || matches!(end, JobEnd::Value(_));
        self.perform(now, node, Task::Ended(job, if recordable { end } else { JobEnd::Abandoned }));
    }

    /// Fires the timers that are due and delivers the messages that are there, in the order in which they came.
    pub fn advance(&mut self, now: Millis) {
        let holds_timers = loop {
            let due = self
                .context
                .timers
                .first()
                .filter(|(timer, _)| timer.due <= now && self.mode != Mode::Closing)
                .copied();
            match (self.look_for_mail(), due) {
                (Mail::Unread, _) => break true,
                (Mail::Due { node, at }, _) if due.is_none_or(|(timer, _)| at <= timer.came_at()) => {
                    if !self.blocked {
                        break true;
                    }
                    self.deliver(now, node);
                }
                (_, Some(entry)) => {
                    self.context.timers.remove(&entry);
                    self.perform(now, entry.1, Task::Timer);
                }
                (_, None) => break false,
            }
        };
        self.context.rare.iter_mut().for_each(|rare| rare.timers_are_held = holds_timers);
    }

    /// Says how far the wall clock is ahead of the time that inputs carry.
    pub fn set_skew(&mut self, skew: i64) {
        self.context.skew = skew;
    }

    /// The code will do nothing more.
    pub fn block(&mut self) {
        self.awaits.end_all(&mut self.context.handles);
        self.blocked = true;
    }

    pub fn halt(&mut self) {
        if self.mode == Mode::Open {
            self.mode = Mode::Halted;
        }
    }

    pub fn close(&mut self) {
        self.mode = Mode::Closing;
    }

    /// Trades buffers with the caller, between inputs. Machines that borrow them for each input hold none while idle.
    pub fn swap_buffers(&mut self, buffers: &mut Buffers) {
        std::mem::swap(&mut self.context.tasks, &mut buffers.tasks);
        std::mem::swap(&mut self.context.effects, &mut buffers.effects);
        std::mem::swap(&mut self.context.last_call, &mut buffers.last_call);
    }

    pub fn next_timer(&self) -> Option<Millis> {
        let held = self.mode == Mode::Open && self.context.rare.as_ref().is_some_and(|rare| rare.timers_are_held);
        self.context.timers.first().filter(|_| self.mode != Mode::Closing && !held).map(|(timer, _)| timer.due)
    }

    /// Tells whether [`Self::advance`] could cut a call off.
    pub fn has_timeout_due(&self, now: Millis) -> bool {
        let mut due = self.context.timers.iter().take_while(|(timer, _)| timer.due <= now);
        due.any(|(_, node)| self.nodes.get(node).is_some_and(|node| node.has_timeout()))
    }

    /// Tells whether the end of this job would count. That of an interrupted one does not.
    pub fn waits_for(&self, node: NodeId, job: JobId) -> bool {
        self.attempt_of(node, job).is_some()
    }

    /// Returns the call's id and the attempt, unless the job has been interrupted.
    pub fn attempt_of(&self, node: NodeId, job: JobId) -> Option<(Text, u32)> {
        let Node { id, kind: Kind::Call(call), .. } = &**self.nodes.get(&node)? else { return None };
        (call.running_job() == Some(job)).then(|| (id.clone(), call.attempts()))
    }

    /// Tells whether a call does that has no named limit.
    pub fn wants_worker(&self) -> bool {
        self.mode == Mode::Open && self.context.queued.waiting > 0
    }

    pub fn awaited_limits(&self) -> impl Iterator<Item = &Text> {
        self.context.rare.iter().filter(|_| self.mode == Mode::Open).flat_map(|rare| rare.limited.keys())
    }

    pub fn running_jobs(&self) -> usize {
        self.context.running_jobs
    }

    /// Tells whether a call is still being settled. A race's losers can be, after the action has gone on.
    pub fn has_open_calls(&self) -> bool {
        self.nodes.values().any(|node| node.active && matches!(node.kind, Kind::Call(_)))
    }

    pub fn has_unsettled_calls(&self) -> bool {
        self.nodes
            .values()
            .any(|node| matches!(&node.kind, Kind::Call(call) if call.is_unsettled(self.context.rules.boot)))
    }

    pub fn is_blocked(&self) -> bool {
        self.blocked
    }

    /// Tells whether only time, a signal, a message or a child can move the action.
    pub fn is_waiting(&self) -> bool {
        self.is_at_rest() && self.awaited_limits().next().is_none()
    }

    /// As [`Self::is_waiting`], but calls may wait for named limits too.
    pub fn is_at_rest(&self) -> bool {
        self.mode == Mode::Open
            && self.blocked
            && (self.awaits.oldest().is_some() || self.has_open_children())
            && self.running_jobs() == 0
            && !self.wants_worker()
    }

    /// Tells whether an earlier run recorded this handle's outcome.
    pub fn settled_before(&self, node: NodeId, action: &ActionRecord) -> bool {
        self.context.handles[node].order >> 32 < u64::from(action.reloads)
    }

    pub fn expects_signal(&self) -> bool {
        !self.context.signals.is_empty() || self.expects_message()
    }

    pub fn waiting_on(&self) -> Vec<Text> {
        let mut leaves: Vec<_> = self.nodes.iter().filter(|(_, node)| node.active && node.is_leaf()).collect();
        leaves.retain(|(id, node)| !matches!(node.kind, Kind::Receive(_)) || self.is_reached_by_await(**id));
        leaves.sort_unstable_by_key(|(id, _)| **id);
        leaves.into_iter().map(|(_, node)| node.id.clone()).collect()
    }

    /// Checks a new handle against those that were declared, and returns its id.
    fn admit(&mut self, spec: &NodeSpec) -> Result<Text, Misuse> {
        let is_new = self.context.handles.get(spec.node).is_some_and(|handle| !handle.awaited);
        if !is_new || !spec.kind.children().iter().all(|&child| self.is_awaited(child)) {
            return Err(malformed());
        }
        let handle = &mut self.context.handles[spec.node];
        handle.awaited = true;
        let id = handle.id.clone();
        if let (true, KindSpec::Gather { children, .. }) = (id.is_empty(), &spec.kind) {
            self.context.handles.set_children(spec.node, children.clone());
        }
        Ok(id)
    }

    fn is_awaited(&self, node: NodeId) -> bool {
        self.context.handles.get(node).is_some_and(|handle| handle.awaited)
    }

    fn is_cancelled_at(&mut self, root: NodeId) -> bool {
        !self.cancellation_is_told
            && matches!(&self.cancellation, Cancellation::Delivered(label) if *label == self.context.handles.label(root))
    }

    fn resume_earliest(&mut self) {
        if !self.blocked || self.mode == Mode::Halted {
            return;
        }
        let Some(ending) = self.awaits.end_earliest(&mut self.context.handles) else { return };
        self.blocked = false;
        let node = match ending {
            Ending::Outcome(node) => node,
            Ending::Drop(node) => return self.context.effects.push(Effect::Dropped(node)),
            Ending::Timer(label) => return self.context.effects.push(Effect::FireTimer(label)),
        };
        let cancelled = self.is_cancelled_at(node);
        self.cancellation_is_told |= cancelled;
        self.context.effects.push(Effect::Resume { node, cancelled });
    }

    /// An await that replay answers in full is not interrupted: the first run had already passed it.
    fn deliver_cancellation(&mut self, now: Millis) {
        if self.cancellation == Cancellation::Requested
            && self.mode == Mode::Open
            && self.blocked
            && self.first_undecided_patch().is_none()
            && let Some(root) = self.awaits.oldest()
        {
            self.cancellation = Cancellation::Delivered(self.context.handles.label(root));
            self.context.effects.push(Effect::RecordCancellation(self.cancellation.clone()));
            self.perform(now, root, Task::Abort(Cause::Cancel));
        }
    }

    fn perform(&mut self, now: Millis, node: NodeId, task: Task) {
        self.context.tasks.push_back((node, task));
        self.work(now);
    }

    /// A work list, not recursion: nesting depth is the user's choice, and a native stack overflow kills the process.
    fn work(&mut self, now: Millis) {
        self.context.now = now;
        let mut any_settled = false;
        while let Some((id, task)) = self.context.tasks.pop_front() {
            let Some(mut node) = self.nodes.remove(&id) else { continue };
            let Some(settlement) = node.handle(id, task, &self.nodes, &mut self.context) else {
                self.nodes.insert(id, node);
                continue;
            };
            self.context.effects.push(Effect::Settled { node: id, settlement });
            self.context.tasks.extend(node.parents.iter().map(|&parent| (parent, Task::ChildSettled(id))));
            self.awaits.settled(&self.context.handles, id);
            any_settled = true;
        }
        if self.context.tasks.capacity() > KEPT_TASKS {
            self.context.tasks = VecDeque::new();
        }
        if any_settled {
            self.resume_earliest();
        }
    }
}

fn malformed() -> Misuse {
    "The driver named a handle that it had not declared, which is a bug in Pawl".to_owned().into()
}
