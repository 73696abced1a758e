//! What a simulated action does: one await after the other.

use pawl_core::{
    machine::spec::{CallSpec, ChildSpec, KindSpec, NodeId, Policy},
    options::RequestOptions,
    record::Retry,
    types::{Blob, Millis, Text},
};

use crate::simulation::ACTIONS;

pub const LIMIT: &str = "model";
pub const CHANNEL: &str = "chat";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Safety {
    Repeatable,
    Reconciled,
    AtMostOnce,
    /// At most once, and a person settles a doubt.
    Pausing,
}

#[derive(Clone, Copy, Debug)]
pub struct Call {
    pub safety: Safety,
    pub takes: Millis,
    pub result_bytes: usize,
    pub timeout: Option<Millis>,
    pub ignores_interrupts: bool,
    /// It may be refused, or lose its reply.
    pub flaky: bool,
    pub limited: bool,
}

pub const QUICK: Call = Call {
    safety: Safety::Reconciled,
    takes: 5,
    result_bytes: 8,
    timeout: None,
    ignores_interrupts: false,
    flaky: false,
    limited: false,
};
pub const STUCK: Call =
    Call { safety: Safety::Repeatable, takes: 1 << 40, timeout: Some(100), ignores_interrupts: true, ..QUICK };

#[derive(Clone, Copy, Debug)]
pub enum Await {
    /// The action fails if this does.
    Call(Call),
    Gather(u32, Call),
    Race(Call, Millis),
    Sleep(Millis),
    Signal(Option<Millis>),
    /// In a gather with this limit.
    Children(u32, u32, Offspring),
    /// In a race with a sleep.
    ChildOrSleep(Offspring, Millis),
    Receive,
    ReceiveOrSleep(Millis),
    Publish,
    Patch,
    /// The next history goes on from the place after it.
    Continue,
}

/// A child's code: a child of its own down to this depth, a sleep and a call.
#[derive(Clone, Copy, Debug)]
pub struct Offspring {
    pub depth: u32,
    pub sleeps: Millis,
    pub call: Call,
}

impl Offspring {
    pub fn code(self) -> Vec<Await> {
        let own = self.depth.checked_sub(1).map(|depth| Await::Children(1, 1, Self { depth, ..self }));
        own.into_iter()
            .chain((self.sleeps > 0).then_some(Await::Sleep(self.sleeps)))
            .chain([Await::Call(self.call)])
            .collect()
    }
}

/// Says at which place a history begins, and how many messages the request has received before it.
pub fn input(place: usize, received: u8) -> Blob {
    [&(place as u32).to_le_bytes()[..], &[received]].concat()[..].into()
}

impl Await {
    pub fn call(&self) -> Option<Call> {
        match *self {
            Self::Call(call) | Self::Gather(_, call) | Self::Race(call, _) => Some(call),
            _ => None,
        }
    }

    /// Returns the ids and kinds of its handles, the awaited one last. `first` is the number that the first will get.
    pub fn handles(&self, place: usize, first: NodeId) -> Vec<(Text, KindSpec)> {
        let part = |part: u32| Text::from(format!("{place}.{part}"));
        let child = || {
            KindSpec::Child(Box::new(ChildSpec {
                action: ACTIONS[place % 2].into(),
                input: input(0, 0),
                options: RequestOptions::default(),
                detached: false,
            }))
        };
        let receive = KindSpec::Receive { channel: CHANNEL.into(), timeout: None };
        let gather = |count, limit, kind: &dyn Fn() -> KindSpec| {
            let gather = KindSpec::Gather { children: (first..first + count).collect(), limit, timeout: None };
            (0..count).map(|at| (part(at), kind())).chain([(Text::default(), gather)]).collect()
        };
        let race = |kind, duration| {
            vec![
                (part(0), kind),
                (part(1), KindSpec::Sleep { duration }),
                (id(place), KindSpec::Race { entrants: vec![first, first + 1] }),
            ]
        };
        match *self {
            Self::Call(call) => vec![(id(place), call.spec())],
            Self::Sleep(duration) => vec![(id(place), KindSpec::Sleep { duration })],
            Self::Signal(timeout) => vec![(id(place), KindSpec::Signal { timeout })],
            Self::Gather(count, call) => gather(count, count, &|| call.spec()),
            Self::Race(call, duration) => race(call.spec(), duration),
            Self::Children(count, limit, _) => gather(count, limit, &child),
            Self::ChildOrSleep(_, duration) => race(child(), duration),
            Self::Receive => vec![(id(place), receive)],
            Self::ReceiveOrSleep(duration) => race(receive, duration),
            Self::Publish => vec![(id(place), KindSpec::Publish(Blob::default()))],
            Self::Patch => vec![(id(place), KindSpec::Patch { retired: false })],
            Self::Continue => Vec::new(),
        }
    }
}

/// The id of the await at this place in the code.
pub fn id(place: usize) -> Text {
    place.to_string().into()
}

impl Call {
    fn spec(&self) -> KindSpec {
        let policy = Policy { max_attempts: 4, initial_delay: 400, max_delay: 5_000, multiplier: 3.0, jitter: 0.2 };
        KindSpec::Call(CallSpec {
            reconciler: self.safety == Safety::Reconciled,
            knows_refusals: true,
            at_most_once: matches!(self.safety, Safety::AtMostOnce | Safety::Pausing),
            pause_if_unknown: self.safety == Safety::Pausing,
            derived: false,
            limit: self.limited.then(|| LIMIT.into()),
            timeout: self.timeout,
            policy: self.flaky.then(|| policy.into()),
            after_timeout: self.flaky.then_some(Retry::AfterBackoff),
        })
    }
}
