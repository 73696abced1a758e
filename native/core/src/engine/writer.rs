//! Collects records, and holds back whatever depends on them until they are written or durable.

use std::{collections::HashSet, sync::Arc};

use rocksdb::WriteBatch;
use serde::Serialize;

use super::{commit::Commit, hub::Hub};
use crate::{
    encoding::append_record,
    error::Result,
    journal::{Journal, keys, segment::Mutation},
    machine::Job,
    protocol::{Config, Event, Note, Subject},
    record::ActionRecord,
    types::{Name, Uid},
};

/// A batch that has grown this large is written before the round ends.
const LARGE_BATCH_BYTES: usize = 4 << 20;
const USUAL_BATCH_BYTES: usize = 48 << 10;

/// Whose records these are.
#[derive(Clone, Debug)]
pub(super) struct Owner {
    pub name: Arc<Name>,
    pub uid: Uid,
    pub shard: u32,
}

/// What a shared log needs besides the local write.
#[derive(Default)]
pub(super) struct LogState {
    pub position: u64,
    pub changed: HashSet<Arc<Name>>,
}

pub(super) struct Writer {
    hub: Arc<Hub>,
    journal: Arc<Journal>,
    batch: WriteBatch,
    /// Where records are encoded.
    scratch: Vec<u8>,
    once_written: Vec<Event>,
    once_durable: Commit,
    /// How many ticks have seen writes for which no sync was asked; `None` if there are none.
    unsynced_ticks: Option<u32>,
    pub log: Option<LogState>,
    /// Only in a simulation.
    notes: Option<Vec<Note>>,
}

impl Writer {
    pub fn new(hub: Arc<Hub>, journal: Arc<Journal>, config: &Config) -> Self {
        Self {
            hub,
            journal,
            batch: WriteBatch::default(),
            scratch: Vec::new(),
            once_written: Vec::new(),
            once_durable: Commit::default(),
            unsynced_ticks: None,
            log: config.shared_log.map(|_| LogState::default()),
            notes: config.simulation.map(|_| Vec::new()),
        }
    }

    pub fn put(&mut self, owner: &Owner, key: &[u8], record: &impl Serialize) {
        let mut bytes = std::mem::take(&mut self.scratch);
        append_record(&mut bytes, record);
        self.change(owner, key, Some(&bytes));
        if bytes.capacity() <= USUAL_BATCH_BYTES {
            bytes.clear();
            self.scratch = bytes;
        }
    }

    pub fn put_action(&mut self, owner: &Owner, record: &ActionRecord) {
        self.put(owner, &keys::action(&owner.name), record);
    }

    pub fn delete(&mut self, owner: &Owner, key: &[u8]) {
        self.change(owner, key, None);
    }

    /// Changes the local journal, and no shared log.
    pub fn change_locally(&mut self, key: &[u8], value: Option<&[u8]>) {
        match value {
            Some(value) => self.batch.put(key, value),
            None => self.batch.delete(key),
        }
    }

    pub fn note(&mut self, owner: &Owner, subject: impl FnOnce() -> Subject) {
        if let Some(notes) = &mut self.notes {
            notes.push(Note { name: Name::clone(&owner.name), subject: subject() });
        }
    }

    pub fn tell(&mut self, event: Event) {
        self.once_written.push(event);
    }

    pub fn tell_durably(&mut self, event: Event) {
        self.once_durable.events.push(event);
    }

    pub fn launch_durably(&mut self, job: Job) {
        self.once_durable.jobs.push(job);
    }

    /// Returns the journal with every change so far visible in it.
    pub fn current(&mut self) -> Result<Arc<Journal>> {
        self.write()?;
        Ok(Arc::clone(&self.journal))
    }

    /// Marks a point at which the batch may be cut.
    pub fn end_transition(&mut self) -> Result<()> {
        if self.notes.is_some() || self.batch.size_in_bytes() >= LARGE_BATCH_BYTES { self.write() } else { Ok(()) }
    }

    /// Writes the batch, releases what waited for that, and asks for a sync if anything waits for one.
    pub fn flush(&mut self) -> Result<()> {
        self.write()?;
        // First, so that the commit thread's events cannot overtake these.
        self.hub.publish(self.once_written.drain(..));
        if !self.once_durable.jobs.is_empty() || !self.once_durable.events.is_empty() {
            self.request_sync()?;
        } else if self.unsynced_ticks.is_some() {
            self.hub.want_tick();
        }
        Ok(())
    }

    /// An outcome waits a whole tick for the next start record to share its sync, and no longer.
    pub fn tick(&mut self) -> Result<()> {
        match &mut self.unsynced_ticks {
            Some(ticks @ 0) => *ticks += 1,
            Some(_) => return self.request_sync(),
            None => {}
        }
        Ok(())
    }

    pub fn request_sync(&mut self) -> Result<()> {
        self.write()?;
        self.unsynced_ticks = None;
        let next = Commit { sequence: self.once_durable.sequence, ..Commit::default() };
        self.hub.commits.push(std::mem::replace(&mut self.once_durable, next));
        Ok(())
    }

    fn change(&mut self, owner: &Owner, key: &[u8], value: Option<&[u8]>) {
        self.change_locally(key, value);
        if let Some(log) = &mut self.log {
            log.position += 1;
            log.changed.insert(Arc::clone(&owner.name));
            let mutation = Mutation { shard: owner.shard, key: key.into(), value: value.map(Into::into) };
            self.once_durable.mutations.push(mutation);
        }
    }

    fn write(&mut self) -> Result<()> {
        if self.batch.is_empty() {
            return Ok(());
        }
        let notes = self.notes.as_mut().map(std::mem::take).filter(|notes| !notes.is_empty());
        if let Some(notes) = &notes {
            self.hub.host.probe(notes, false);
        }
        self.hub.check()?;
        let next = WriteBatch::with_capacity_bytes(USUAL_BATCH_BYTES);
        self.once_durable.sequence = self.journal.write(std::mem::replace(&mut self.batch, next))?;
        self.unsynced_ticks.get_or_insert(0);
        if let Some(notes) = &notes {
            self.hub.host.probe(notes, true);
        }
        self.hub.check()
    }
}
