//! A handle of any kind: matching it against its record, and passing tasks on to its kind.

use std::mem::replace;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{
    Definition, Effect, Misuse, ORDER_OF_NOTHING, Settlement,
    call::Call,
    child::Child,
    context::{Context, Progress, Scope, Task},
    group::{Gather, Race},
    lazy::Lazy,
    patch::{self, Patch},
    receive::Receive,
    spec::{KindSpec, NodeId},
    wait::Wait,
};
use crate::{
    record::{Happening, Outcome, SignalRecord, Step, StepRecord},
    types::{Blob, Millis, Text},
};

pub(super) type Nodes = FxHashMap<NodeId, Box<Node>>;

pub(super) struct Node {
    pub id: Text,
    pub parents: SmallVec<[NodeId; 2]>,
    pub active: bool,
    pub kind: Kind,
    progress: Lazy<Progress>,
    told: Told,
}

/// What a gather or a race has passed on to its children.
#[derive(Default)]
struct Told {
    abort: bool,
    lose: bool,
}

/// None is larger than a call, of which there can be very many.
pub(super) enum Kind {
    Call(Call),
    Wait(Box<Wait>),
    Gather(Box<Gather>),
    Race(Box<Race>),
    /// A time or a random value, with the record that is still to be written for it.
    Constant(Blob, Option<Box<Step>>),
    Child(Box<Child>),
    Receive(Box<Receive>),
    /// The value, unless it is in the stream already.
    Publish(Option<Blob>),
    Patch(Patch),
}

impl Node {
    pub fn reserve(definition: Definition, context: &mut Context) -> Result<Self, Misuse> {
        let Definition { spec, recorded, signal, child_end } = definition;
        let id = context.handles[spec.node].id.clone();
        let (step, mut progress) = match recorded {
            Some(StepRecord { step, history, order, failed_attempts, .. }) => {
                (Some(step), Progress { history, order, failed_attempts, ..Progress::default() }.into())
            }
            None => (None, Lazy::<Progress>::default()),
        };
        if matches!(&spec.kind, KindSpec::Call(call) if call.derived) {
            progress.derived = true;
        }
        context.latest_mark = progress.history.last().map_or(0, |mark| mark.at).max(context.latest_mark);
        let mismatch = |problem: String| Misuse {
            problem: format!("The id {} {problem}. Restore the code for this request, or use a new id", id.quoted()),
            mismatched: Some(id.clone()),
        };
        let kind = match (spec.kind, step) {
            (KindSpec::Call(call), None) => Kind::Call(Call::new(context.share(call))),
            (KindSpec::Call(call), Some(Step::Call(record))) => {
                Kind::Call(Call::recorded(context.share(call), record, &progress.history))
            }
            (KindSpec::Sleep { duration }, None) => Kind::Wait(Wait::sleep(duration, None).into()),
            (KindSpec::Sleep { duration }, Some(Step::Sleep(record))) => {
                Kind::Wait(Wait::sleep(duration, Some(record)).into())
            }
            (KindSpec::Signal { timeout }, None) => Kind::Wait(Wait::signal(timeout, None, signal).into()),
            (KindSpec::Signal { timeout }, Some(Step::Signal(record))) => {
                Kind::Wait(Wait::signal(timeout, Some(record), signal).into())
            }
            (KindSpec::Gather { children, limit, timeout }, None) => {
                Kind::Gather(Gather::new(children, limit, timeout, None).into())
            }
            (KindSpec::Gather { children, limit, timeout }, Some(Step::Gather { deadline })) => {
                Kind::Gather(Gather::new(children, limit, timeout, Some(deadline)).into())
            }
            (KindSpec::Race { entrants }, None) => {
                Kind::Race(Race::new(entrants, None, &mut context.handles).map_err(mismatch)?.into())
            }
            (KindSpec::Race { entrants }, Some(Step::Race(end))) => {
                Kind::Race(Race::new(entrants, Some(end), &mut context.handles).map_err(mismatch)?.into())
            }
            (KindSpec::Time, None) => {
                let time = Blob::from(&context.wall_time().to_le_bytes()[..]);
                Kind::Constant(time.clone(), Some(Step::Time(time).into()))
            }
            (KindSpec::Random(value), None) => Kind::Constant(value.clone(), Some(Step::Random(value).into())),
            (KindSpec::Time, Some(Step::Time(value))) | (KindSpec::Random(_), Some(Step::Random(value))) => {
                Kind::Constant(value, None)
            }
            (KindSpec::Child(child), None) => Kind::Child(Child::new(child, None, None).map_err(mismatch)?.into()),
            (KindSpec::Child(child), Some(Step::Child(record))) => {
                Kind::Child(Child::new(child, Some(record), child_end).map_err(mismatch)?.into())
            }
            (KindSpec::Receive { channel, timeout }, None) => {
                Kind::Receive(Receive::new(channel, timeout, None).into())
            }
            (KindSpec::Receive { channel, timeout }, Some(Step::Receive { channel: recorded, wait })) => {
                if channel != recorded {
                    return Err(mismatch(format!("was recorded for the channel {}", recorded.quoted())));
                }
                Kind::Receive(Receive::new(channel, timeout, Some(wait)).into())
            }
            (KindSpec::Publish(value), None) => Kind::Publish(Some(value)),
            (KindSpec::Publish(_), Some(Step::Publish)) => Kind::Publish(None),
            (KindSpec::Patch { retired }, None) => Kind::Patch(Patch { retired }),
            (KindSpec::Patch { retired }, Some(Step::Patch(applies))) => {
                Kind::Constant(patch::visit(&id, applies, retired, context).map_err(mismatch)?, None)
            }
            (wanted, Some(found)) => {
                return Err(mismatch(format!("was recorded as a {}, but is now a {}", found.kind(), wanted.kind())));
            }
        };
        Ok(Self { id, parents: SmallVec::new(), active: false, kind, progress, told: Told::default() })
    }

    pub fn children(&self) -> Vec<NodeId> {
        match &self.kind {
            Kind::Gather(gather) => gather.children().to_vec(),
            Kind::Race(race) => race.children().collect(),
            _ => Vec::new(),
        }
    }

    pub fn is_leaf(&self) -> bool {
        !matches!(self.kind, Kind::Gather(_) | Kind::Race(_))
    }

    /// Tells whether this handle's timer would cut a call off.
    pub fn has_timeout(&self) -> bool {
        match &self.kind {
            Kind::Call(call) => call.running_job().is_some(),
            kind => matches!(kind, Kind::Gather(_)),
        }
    }

    pub fn keep_signal(&mut self, signal: SignalRecord) {
        if let Kind::Wait(wait) = &mut self.kind {
            wait.keep_signal(signal);
        }
    }

    /// When this handle had, or will have, its outcome without any more work.
    pub fn ready_at(&self) -> Option<Millis> {
        match &self.kind {
            Kind::Call(call) if call.is_done() => self.progress.history.last().map(|mark| mark.at),
            Kind::Wait(wait) => wait.ready_at(),
            Kind::Child(child) => child.ready_at(),
            _ => None,
        }
    }

    pub fn handle(&mut self, node: NodeId, task: Task, others: &Nodes, context: &mut Context) -> Option<Settlement> {
        match task {
            Task::Activate if self.active => return None,
            Task::Activate => self.active = true,
            // A call that is told to stop settles by itself from then on, whether or not anything awaits it.
            Task::Abort(_) | Task::Lose if matches!(self.kind, Kind::Call(_) | Kind::Child(_)) => self.active = true,
            // Once each: where groups share children, the number of paths to a handle doubles with each level.
            Task::Abort(_) if !self.is_leaf() && replace(&mut self.told.abort, true) => return None,
            Task::Lose if !self.is_leaf() && replace(&mut self.told.lose, true) => return None,
            Task::Timer => self.progress.timer = None,
            _ => {}
        }
        let scope = &mut Scope { node, id: &self.id, progress: &mut self.progress, context };
        let settlement = match &mut self.kind {
            Kind::Call(call) => call.handle(task, scope).map(|outcome| {
                let key = outcome.is_unknown().then(|| scope.context.uid.idempotency_key(scope.id).as_u128());
                Settlement::Outcome { outcome, unknown_key: key }
            }),
            Kind::Wait(wait) => wait.handle(task, scope).map(Settlement::known),
            Kind::Child(child) => child.handle(task, scope).map(Settlement::known),
            Kind::Receive(receive) => receive.handle(task, scope).map(Settlement::known),
            Kind::Patch(patch) => patch.handle(task, scope).map(Settlement::known),
            Kind::Publish(unwritten) => {
                if let Some(value) = unwritten.take() {
                    scope.mark(Happening::Succeeded);
                    scope.record(Step::Publish);
                    scope.context.effects.push(Effect::Publish { id: scope.id.clone(), value });
                }
                Some(Settlement::known(Outcome::Value(Blob::default())))
            }
            Kind::Gather(gather) => gather.handle(task, others, scope),
            Kind::Race(race) => race.handle(task, others, scope),
            Kind::Constant(value, unwritten) => {
                if let Some(step) = unwritten.take() {
                    scope.mark(Happening::Succeeded);
                    scope.record(*step);
                }
                Some(Settlement::known(Outcome::Value(value.clone())))
            }
        };
        if let Some(settlement) = &settlement {
            scope.set_timer(None);
            self.note_end(node, settlement, context);
        }
        settlement
    }

    fn note_end(&self, node: NodeId, settlement: &Settlement, context: &mut Context) {
        let order_of = |child: &NodeId| context.handles[*child].order;
        let order = match (&self.kind, settlement) {
            (Kind::Gather(gather), _) => gather.children().iter().map(order_of).max().unwrap_or(ORDER_OF_NOTHING),
            (_, Settlement::Won { winner }) => order_of(winner).max(self.progress.order),
            // An aborted race is recorded before its entrants have ended, and settles after them.
            (Kind::Race(race), _) => race.children().map(|child| order_of(&child)).fold(self.progress.order, u64::max),
            // Format 1 recorded no order, so those outcomes come first, as replay reaches them.
            _ if self.progress.order == 0 => context.next_order() & u64::from(u32::MAX),
            _ => self.progress.order,
        };
        let handle = &mut context.handles[node];
        handle.order = order;
        handle.may_be_resumed = match &self.kind {
            Kind::Call(call) => call.may_be_resumed(),
            kind => matches!(kind, Kind::Child(_)),
        };
    }
}
