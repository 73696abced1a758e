//! Group commit: one thread syncs for everyone who is waiting, and then releases what depended on it.

use std::{
    sync::{Arc, atomic::Ordering::Relaxed},
    thread,
    time::{Duration, Instant},
};

use crossbeam::channel::Receiver;

use super::{hub::Hub, pool::Pool};
use crate::{
    error::Result,
    journal::{
        Journal,
        segment::{Mutation, Segment},
    },
    machine::Job,
    protocol::{Event, SharedLogConfig},
};

/// A request to make everything written so far durable.
#[derive(Default)]
pub(super) struct Commit {
    pub sequence: u64,
    /// With a shared log: what was written since the last commit.
    pub mutations: Vec<Mutation>,
    pub jobs: Vec<Job>,
    pub events: Vec<Event>,
}

impl Commit {
    fn absorb(&mut self, mut later: Self) {
        self.sequence = later.sequence;
        self.mutations.append(&mut later.mutations);
        self.jobs.append(&mut later.jobs);
        self.events.append(&mut later.events);
    }
}

pub(super) struct Committer {
    pub hub: Arc<Hub>,
    pub pool: Arc<Pool>,
    pub journal: Arc<Journal>,
    pub shared_log: Option<SharedLogConfig>,
    pub listening: bool,
}

impl Committer {
    /// Runs until the sender is dropped or a sync fails.
    pub fn run(&self, requests: &Receiver<Commit>) -> Result<()> {
        // The local sequence number, or the shared log's position, up to which everything is durable.
        let mut durable = 0;
        let mut next_append = Instant::now();
        for mut commit in requests {
            if let Some(log) = self.shared_log {
                thread::sleep(next_append.saturating_duration_since(Instant::now()));
                next_append = Instant::now() + Duration::from_millis(log.linger);
            }
            requests.try_iter().for_each(|later| commit.absorb(later));
            self.hub.check()?;
            let target =
                if self.shared_log.is_some() { durable + commit.mutations.len() as u64 } else { commit.sequence };
            if target > durable {
                let began = Instant::now();
                if self.shared_log.is_some() {
                    let segment = Segment { position: durable, mutations: commit.mutations };
                    self.hub.host.append_segment(durable, target, &segment.encode())?;
                } else {
                    self.journal.sync(target)?;
                }
                self.hub.syncs.fetch_add(1, Relaxed);
                durable = target;
                if self.listening {
                    commit.events.insert(0, Event::Committed { nanos: began.elapsed().as_nanos() as u64 });
                }
            }
            self.pool.launch(commit.jobs);
            self.hub.publish(commit.events);
        }
        Ok(())
    }
}
