//! One run of a program from the top. It treats handles as the Java driver does.

use pawl_core::{
    machine::{
        Settlement,
        spec::{Entrant, KindSpec, NodeId, NodeSpec},
    },
    record::Cancellation,
    types::Text,
};

use crate::program::{Handle, HandleId, Program, Statement, label};

/// What the code needs next.
pub enum Request {
    Await(Vec<NodeSpec>, HandleId),
    Cancel(Vec<HandleId>),
    /// The await at this statement has ended, and the code saw this.
    Saw(usize, String),
}

#[derive(Clone, Default)]
struct State {
    defined: bool,
    cancelled: bool,
    /// With its place among the handles that have settled.
    settled: Option<(usize, Settlement)>,
}

pub struct Action<'a> {
    program: &'a Program,
    /// Differs between runs, as a proposed random value does.
    boot: u64,
    states: Vec<State>,
    next_statement: usize,
    awaited: Option<HandleId>,
    cancelled_at: Option<Text>,
}

impl<'a> Action<'a> {
    pub fn new(program: &'a Program, boot: u64, cancellation: &Cancellation) -> Self {
        let cancelled_at = match cancellation {
            Cancellation::Delivered(label) => Some(label.clone()),
            Cancellation::None | Cancellation::Requested => None,
        };
        let states = vec![State::default(); program.handles.len()];
        Self { program, boot, states, next_statement: 0, awaited: None, cancelled_at }
    }

    pub fn has_returned(&self) -> bool {
        self.next_statement == self.program.statements.len()
    }

    pub fn can_run(&self) -> bool {
        !self.has_returned() && self.awaited.is_none_or(|handle| self.settlement(handle).is_some())
    }

    pub fn run(&mut self) -> Request {
        match self.program.statements[self.next_statement] {
            Statement::Await(handle) if self.settlement(handle).is_none() => {
                self.awaited = Some(handle);
                let mut fresh = Vec::new();
                self.define(handle, &mut fresh);
                Request::Await(fresh, handle)
            }
            Statement::Await(handle) => {
                self.awaited = None;
                self.next_statement += 1;
                let interrupted = self.cancelled_at.take_if(|at| *at == label(handle)).is_some();
                Request::Saw(self.next_statement - 1, if interrupted { "cancelled".into() } else { self.view(handle) })
            }
            Statement::Cancel(handle) => {
                self.next_statement += 1;
                let mut told = Vec::new();
                self.cancel(handle, &mut told);
                Request::Cancel(told)
            }
        }
    }

    pub fn settle(&mut self, handle: HandleId, settlement: Settlement) {
        assert!(self.settlement(handle).is_none(), "handle {handle} settled twice");
        let place = self.states.iter().filter(|state| state.settled.is_some()).count();
        self.states[handle].settled = Some((place, settlement));
    }

    pub fn cancel_await(&mut self) {
        self.cancelled_at = Some(label(self.awaited.expect("only an await can be cancelled")));
    }

    fn settlement(&self, handle: HandleId) -> Option<&Settlement> {
        self.states[handle].settled.as_ref().map(|(_, settlement)| settlement)
    }

    /// Everything that the code can learn from a handle, payloads included.
    fn view(&self, handle: HandleId) -> String {
        match self.settlement(handle).unwrap_or_else(|| panic!("handle {handle} is needed, but has not settled")) {
            Settlement::Gathered => {
                let children = self.program.handles[handle].children();
                format!("{:?}", children.iter().map(|&child| self.view(child)).collect::<Vec<_>>())
            }
            Settlement::Won(winner) => format!("{winner} won with {}", self.view(*winner as HandleId)),
            Settlement::Outcome(outcome, key) => format!("{:?} {key:?}", pawl_core::encoding::encode_record(outcome)),
        }
    }

    fn cancel(&mut self, handle: HandleId, told: &mut Vec<HandleId>) {
        let state = &mut self.states[handle];
        if state.settled.is_none() && !std::mem::replace(&mut state.cancelled, true) {
            told.extend(state.defined.then_some(handle));
            self.program.handles[handle].children().iter().for_each(|&child| self.cancel(child, told));
        }
    }

    fn define(&mut self, handle: HandleId, fresh: &mut Vec<NodeSpec>) {
        if !std::mem::replace(&mut self.states[handle].defined, true) {
            let kind = &self.program.handles[handle];
            kind.children().iter().for_each(|&child| self.define(child, fresh));
            let id = if matches!(kind, Handle::Gather { timeout: None, .. }) { "".into() } else { label(handle) };
            let cancelled = self.states[handle].cancelled;
            fresh.push(NodeSpec { node: handle as NodeId, id, cancelled, kind: self.spec(kind) });
        }
    }

    fn spec(&self, handle: &Handle) -> KindSpec {
        match handle.clone() {
            Handle::Call(call) => KindSpec::Call(call),
            Handle::Sleep(duration) => KindSpec::Sleep { duration },
            Handle::Signal(timeout) => KindSpec::Signal { timeout },
            Handle::Time => KindSpec::Time,
            Handle::Random => KindSpec::Random(self.boot.to_le_bytes()[..].into()),
            Handle::Gather { children, limit, timeout } => {
                KindSpec::Gather { children: children.iter().map(|&child| child as NodeId).collect(), limit, timeout }
            }
            Handle::Race(mut children) => {
                children.sort_by_key(|&child| self.states[child].settled.as_ref().map_or(usize::MAX, |(at, _)| *at));
                let entrant = |&child| Entrant { node: child as NodeId, label: label(child) };
                KindSpec::Race { entrants: children.iter().map(entrant).collect() }
            }
        }
    }
}
