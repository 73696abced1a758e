//! Answers that need no waiting: status, counts, and an action's records going to and from a checkpoint.

use std::sync::{Arc, atomic::Ordering::Relaxed};

use super::{Place, Scheduler, Stage, requests::Found};
use crate::{
    error::Result,
    journal::{
        Journal, describe, keys,
        segment::{Mutation, Segment},
    },
    protocol::{Export, State, Stats, Status},
    record::{ActionRecord, ActionState, End, Outcome},
    types::{Blob, Name, Text},
};

impl Scheduler {
    pub fn status(&mut self, name: Name) -> Result<Option<Status>> {
        let name = Arc::new(name);
        let (state, waiting_on) = match self.find(&name)? {
            Found::Nothing => return Ok(None),
            Found::Ended(_, End { outcome: Outcome::Value(_), .. }) => (State::Succeeded, Vec::new()),
            Found::Ended(..) => (State::Failed, Vec::new()),
            Found::Unfinished(_) => match self.entries[&name].place {
                Place::Queued => (State::Running, Vec::new()),
                Place::Stopped => (State::Stopped, Vec::new()),
                Place::Dormant { .. } => match self.journal.action(&name)? {
                    Some(ActionRecord { state: ActionState::Dormant { waiting_on, .. }, .. }) => {
                        (State::Waiting, waiting_on)
                    }
                    _ => (State::Waiting, Vec::new()),
                },
                Place::Loaded(run) => {
                    let run = &self.runs[&run];
                    let state = match run.stage {
                        Stage::Stopping { load_again: false } => State::Stopped,
                        Stage::Executing if run.machine.is_waiting() => State::Waiting,
                        _ => State::Running,
                    };
                    (state, run.machine.waiting_on())
                }
            },
        };
        Ok(Some(Status { state, waiting_on }))
    }

    pub fn stats(&self) -> Stats {
        let (syncs, journal_bytes) = (self.hub.syncs.load(Relaxed), self.journal.size());
        Stats { in_flight: self.flights.len() as u64, syncs, journal_bytes, ..self.stats }
    }

    /// For reads that are too long to make while holding the scheduler, with this engine's boot number.
    pub fn journal(&self) -> (Arc<Journal>, u64) {
        (Arc::clone(&self.journal), self.rules.boot)
    }

    pub fn describe(&self, name: &Name) -> Result<Vec<(Text, Text)>> {
        let mut lines = Vec::new();
        if let Some(action) = self.journal.action(name)? {
            self.journal.steps(action.uid, |id, bytes| {
                lines.push((id, describe::step(&self.journal.decode(bytes)?).as_str().into()));
                Ok(())
            })?;
        }
        Ok(lines)
    }

    pub fn export_changes(&mut self) -> Result<Export> {
        let Some(log) = &mut self.writer.log else { return Ok(Export { position: 0, actions: Vec::new() }) };
        let mut export = Export { position: log.position, actions: Vec::new() };
        for name in std::mem::take(&mut log.changed) {
            let Some(ActionRecord { uid, shard, .. }) = self.journal.action(&name)? else { continue };
            let mut mutations = Vec::new();
            let action = keys::action(&name);
            for prefix in [&action, &keys::data(uid), &keys::unfinished(uid), &keys::unknown(uid, "")] {
                self.journal.scan_from(prefix, prefix, |key, value| {
                    mutations.push(Mutation { shard, key: key.into(), value: Some(value.into()) });
                    // One request id can be the beginning of another.
                    Ok(if key == action {
                        std::ops::ControlFlow::Break(())
                    } else {
                        std::ops::ControlFlow::Continue(())
                    })
                })?;
            }
            export.actions.push((Name::clone(&name), Segment { position: 0, mutations }.encode().as_slice().into()));
        }
        Ok(export)
    }

    pub fn import(&mut self, segment: &Segment, from: u64, shards: std::ops::RangeInclusive<u32>) -> Result<()> {
        let skipped = from.saturating_sub(segment.position) as usize;
        for mutation in segment.mutations.iter().skip(skipped).filter(|mutation| shards.contains(&mutation.shard)) {
            self.writer.change_locally(&mutation.key, mutation.value.as_deref());
        }
        self.writer.current().map(drop)
    }

    pub fn list_actions(&mut self) -> Result<Vec<Name>> {
        let mut names = Vec::new();
        self.journal.actions(|name, record| {
            // Without its input, it was accepted before the checkpoint and is not in it, so it had finished by then.
            if self.journal.get::<Blob>(&keys::input(record.uid))?.is_some() {
                names.push(name);
            }
            Ok(())
        })?;
        if let Some(log) = &mut self.writer.log {
            log.changed.extend(names.iter().cloned().map(Arc::new));
        }
        Ok(names)
    }
}
