//! Signals on their way to an action. The first value for an id wins, unless the action could not read it.

use std::sync::Arc;

use super::{Owner, Place, Scheduler, requests::Found};
use crate::{
    error::Result,
    journal::keys,
    protocol::{Reply, RunId, Ticket},
    record::{self, Happening, Outcome, SignalRecord, Step, StepRecord, WaitRecord},
    types::{Blob, Name, Text, Uid},
};

impl Scheduler {
    pub(super) fn signal(&mut self, ticket: Ticket, name: Arc<Name>, id: &Text, value: Blob) -> Result<()> {
        let reply = match self.find(&name)? {
            Found::Nothing => Reply::NoSuchAction,
            Found::Ended(..) => Reply::ActionEnded,
            Found::Unfinished(_) if self.rejected_signals.get(&name) == Some(id) => {
                self.replace_signal(&name, id, value)?;
                Reply::Done
            }
            Found::Unfinished(uid) if self.is_signal_closed(uid, id)? => Reply::TooLate,
            Found::Unfinished(uid) => {
                self.wake(&name);
                let entry = &self.entries[&name];
                let signal = SignalRecord { at: self.now, value };
                self.writer.put(&Owner::of(&name, &entry.record), &keys::signal(uid, id), &signal);
                if let Place::Loaded(run) = entry.place {
                    self.step(run, |run, now| {
                        run.may_have_signals = true;
                        run.machine.signal(now, id, signal);
                    })?;
                }
                Reply::Done
            }
        };
        self.reply(ticket, reply);
        Ok(())
    }

    pub(super) fn end_signals(&mut self) -> Result<()> {
        self.signals_ended = true;
        for run in self.runs.keys().copied().collect::<Vec<_>>() {
            self.step(run, |run, now| run.machine.end_signals(now))?;
        }
        self.entries.keys().cloned().collect::<Vec<_>>().iter().for_each(|name| self.wake(name));
        Ok(())
    }

    pub(super) fn reject_signal(&mut self, run: RunId, id: Text) {
        if let Some(run) = self.runs.get(&run) {
            self.rejected_signals.insert(Arc::clone(&run.owner.name), id);
        }
    }

    /// The action has done nothing on the strength of the old value, since it stopped on reading it.
    fn replace_signal(&mut self, name: &Arc<Name>, id: &str, value: Blob) -> Result<()> {
        let owner = Owner::of(name, &self.entries[name].record);
        if let Some(mut record) = self.writer.current()?.step(owner.uid, id)?
            && let Step::Signal(wait) = &mut record.step
        {
            wait.outcome = Some(Outcome::Value(value));
            record::mark(&mut record.history, self.now, Happening::Resumed);
            self.writer.put(&owner, &keys::step(owner.uid, id), &record);
        }
        self.rejected_signals.remove(name);
        self.restart_if_stopped(name);
        Ok(())
    }

    fn is_signal_closed(&mut self, uid: Uid, id: &str) -> Result<bool> {
        let journal = self.writer.current()?;
        let over = |wait: &WaitRecord| wait.outcome.is_some() || wait.deadline.is_some_and(|at| at <= self.now);
        Ok(journal.get::<SignalRecord>(&keys::signal(uid, id))?.is_some()
            || matches!(journal.step(uid, id)?, Some(StepRecord { step: Step::Signal(wait), .. }) if over(&wait)))
    }
}
