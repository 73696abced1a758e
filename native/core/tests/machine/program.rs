//! Random actions: handles, of which later ones can contain earlier ones, and what the code does with them.

use std::collections::{BTreeSet, HashSet};

use pawl_core::{
    machine::spec::{CallSpec, Policy},
    record::Retry,
    types::{Millis, Text},
};
use proptest::{collection::vec, option, prelude::*, sample::Index};

/// A handle's place in [`Program::handles`].
pub type HandleId = usize;

#[derive(Clone, Debug)]
pub enum Handle {
    Call(CallSpec),
    Sleep(Millis),
    Signal(Option<Millis>),
    Time,
    Random,
    Gather { children: Vec<HandleId>, limit: u32, timeout: Option<Millis> },
    Race(Vec<HandleId>),
}

#[derive(Clone, Copy, Debug)]
pub enum Statement {
    Await(HandleId),
    Cancel(HandleId),
}

#[derive(Clone, Debug)]
pub struct Program {
    pub handles: Vec<Handle>,
    /// They run side by side, and share the handles.
    pub tasks: Vec<Vec<Statement>>,
}

impl Handle {
    pub fn children(&self) -> &[HandleId] {
        match self {
            Self::Gather { children, .. } | Self::Race(children) => children,
            _ => &[],
        }
    }
}

impl Program {
    pub fn ids(&self) -> Vec<Text> {
        let id = |(at, handle): (_, &Handle)| match handle {
            Handle::Gather { timeout: None, .. } => Text::default(),
            _ => label(at),
        };
        self.handles.iter().enumerate().map(id).collect()
    }

    /// Returns the one handle through which this one can be reached, if there is no other way.
    pub fn only_parent(&self, child: HandleId) -> Option<HandleId> {
        let awaited =
            self.tasks.iter().flatten().any(|statement| matches!(statement, Statement::Await(at) if *at == child));
        let mut parents = (0..self.handles.len()).filter(|&at| self.handles[at].children().contains(&child));
        parents.next().filter(|_| !awaited && parents.next().is_none())
    }
}

pub fn label(handle: HandleId) -> Text {
    handle.to_string().as_str().into()
}

pub fn programs() -> impl Strategy<Value = Program> {
    let tasks = vec(vec((prop::bool::weighted(0.15), any::<Index>()), 0..4), 1..4);
    (vec(leaves(), 1..7), vec(groups(), 0..4), tasks).prop_map(|(mut handles, groups, tasks)| {
        let mut contents = HashSet::new();
        for (is_race, picks, limit, mut timeout) in groups {
            let mut children: Vec<_> = picks.iter().map(|pick| pick.index(handles.len())).collect();
            children.dedup();
            let is_race = is_race && !children.is_empty();
            // Gathers without ids are one and the same to the journal if they hold the same, so a twin gets an id.
            if !contents.insert(BTreeSet::from_iter(children.clone())) {
                timeout.get_or_insert(60);
            }
            handles.push(if is_race { Handle::Race(children) } else { Handle::Gather { children, limit, timeout } });
        }
        let statement = |(cancel, pick): &(bool, Index)| {
            (if *cancel { Statement::Cancel } else { Statement::Await })(pick.index(handles.len()))
        };
        let mut tasks: Vec<Vec<_>> = tasks.iter().map(|task| task.iter().map(statement).collect()).collect();
        // The last handle is the most deeply nested. In the middle, so that there is code both before and after it.
        let middle = tasks[0].len() / 2;
        tasks[0].insert(middle, Statement::Await(handles.len() - 1));
        Program { handles, tasks }
    })
}

fn durations() -> impl Strategy<Value = Millis> {
    1..60u64
}

fn leaves() -> impl Strategy<Value = Handle> {
    prop_oneof![
        12 => calls().prop_map(Handle::Call),
        2 => durations().prop_map(Handle::Sleep),
        2 => option::of(durations()).prop_map(Handle::Signal),
        1 => prop_oneof![Just(Handle::Time), Just(Handle::Random)],
    ]
}

fn groups() -> impl Strategy<Value = (bool, Vec<Index>, u32, Option<Millis>)> {
    let limits = prop_oneof![Just(1), Just(2), Just(u32::MAX)];
    (prop::bool::weighted(0.4), vec(any::<Index>(), 0..5), limits, option::weighted(0.4, durations()))
}

fn calls() -> impl Strategy<Value = CallSpec> {
    let policies = (1..5u32, 0..20u64).prop_map(|(max_attempts, initial_delay)| Policy {
        max_attempts,
        initial_delay,
        max_delay: 40,
        multiplier: 2.0,
        jitter: 0.5,
    });
    let flags = (any::<bool>(), prop::bool::weighted(0.2), prop::bool::weighted(0.15));
    (flags, option::weighted(0.3, durations()), option::of(policies), any::<bool>()).prop_map(
        |((reconciler, at_most_once, pause_if_unknown), timeout, policy, retry_timeouts)| {
            let after_timeout = policy.map(|_| if retry_timeouts { Retry::AfterBackoff } else { Retry::Never });
            CallSpec {
                limit: None,
                reconciler,
                knows_refusals: true,
                at_most_once,
                pause_if_unknown,
                derived: false,
                timeout,
                policy: policy.map(Box::new),
                after_timeout,
            }
        },
    )
}
