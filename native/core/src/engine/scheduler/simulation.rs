//! What the crash harness asks of an engine. Outside a simulation, none of it changes anything.

use std::sync::Arc;

use super::{Place, Scheduler, Stage, requests::Found};
use crate::{
    error::Result,
    protocol::Rest,
    types::{Millis, Name},
};

impl Scheduler {
    pub fn rest(&self, name: &Name) -> Option<Rest> {
        let Place::Loaded(run) = self.entries.get(name)?.place else { return None };
        let run = &self.runs[&run];
        let suspended = match run.stage {
            Stage::Executing => run.machine.is_awaiting(),
            Stage::Ending { .. } => true,
            Stage::Stopping { .. } => false,
        };
        (suspended && !run.machine.wants_worker()).then(|| Rest {
            awaited_jobs: run.machine.running_jobs() as u64,
            jobs: self.flights.len() as u64,
            next_timer: run.timer,
        })
    }

    pub fn set_time(&mut self, now: Millis) -> Result<()> {
        self.hub.clock.set(now);
        self.pump(Vec::new())
    }

    pub fn rewind(&mut self, name: Name) -> Result<bool> {
        if self.config.simulation.is_none() {
            return Ok(false);
        }
        for run in self.runs.keys().copied().collect::<Vec<_>>() {
            self.unload(run);
        }
        let name = Arc::new(name);
        let found = self.find(&name)?;
        let had_ended = matches!(found, Found::Ended(..));
        if let Found::Ended(record, _) = found {
            self.adopt(&name, record);
        }
        self.backlog.clear();
        self.alarms.clear();
        self.entries.retain(|other, _| *other == name);
        self.entries.values_mut().for_each(|entry| entry.place = Place::Stopped);
        self.writer.flush().map(|()| had_ended)
    }
}
