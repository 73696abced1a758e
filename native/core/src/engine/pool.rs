//! The worker pool, on tokio's elastic blocking threads.

use std::{
    sync::{
        Arc,
        atomic::{
            AtomicBool, AtomicU64,
            Ordering::{Relaxed, SeqCst},
        },
    },
    thread,
    time::{Duration, Instant},
};

use crossbeam::queue::SegQueue;
use tokio::runtime::Handle;

use super::hub::{Hub, Input};
use crate::{error::Result, machine::Job, protocol::Command};

/// Waking another thread costs more than a job that is this quick.
const QUICK: Duration = Duration::from_micros(20);
/// How long a slow job that follows quick ones can hold up the others, and their results.
const NAP: Duration = Duration::from_micros(100);

/// Wakes workers one by one: each summons the next before it begins a job, so jobs that block all get a thread. While
/// jobs are quick, the one summoned only stands by, and one worker does them all.
pub(super) struct Pool {
    hub: Arc<Hub>,
    threads: Handle,
    ready: SegQueue<Job>,
    summoned: AtomicBool,
    /// How many quick jobs have ended since the last one that was not.
    quick_jobs: AtomicU64,
}

impl Pool {
    pub fn new(hub: Arc<Hub>, threads: Handle) -> Arc<Self> {
        let (summoned, quick_jobs) = Default::default();
        Arc::new(Self { hub, threads, ready: SegQueue::new(), summoned, quick_jobs })
    }

    pub fn launch(self: &Arc<Self>, jobs: impl IntoIterator<Item = Job>) {
        jobs.into_iter().for_each(|job| self.ready.push(job));
        self.summon(false);
    }

    fn summon(self: &Arc<Self>, as_standby: bool) {
        if !self.ready.is_empty() && !self.summoned.load(SeqCst) && !self.summoned.swap(true, SeqCst) {
            let pool = Arc::clone(self);
            self.threads.spawn_blocking(move || {
                if as_standby {
                    pool.stand_by();
                }
                drop(pool.hub.guard(|| pool.work()));
            });
        }
    }

    /// Returns once the jobs have stopped being quick, or have run out.
    fn stand_by(&self) {
        let mut seen = 0;
        while !self.ready.is_empty() {
            let quick_jobs = self.quick_jobs.load(Relaxed);
            if quick_jobs <= seen {
                return self.quick_jobs.store(0, Relaxed);
            }
            seen = quick_jobs;
            self.hub.announce();
            thread::sleep(NAP);
        }
    }

    /// A worker that goes straight on leaves it to the one summoned to wake the driver, which so gets a batch.
    fn work(self: &Arc<Self>) -> Result<()> {
        self.summoned.store(false, SeqCst);
        self.hub.announce();
        while let Some(job) = self.ready.pop() {
            self.hub.check()?;
            self.summon(true);
            if job.timed {
                self.hub.inbox.push(Input::Began { job: job.id, at: self.hub.clock.now() });
                // The worker that was summoned may be waiting for this very thread.
                self.hub.want_tick();
            }
            if !self.summoned.load(SeqCst) {
                self.hub.announce();
            }
            let began = Instant::now();
            self.hub.inbox.push(match self.hub.host.run(&job)? {
                Some(end) => Input::Command(Command::Complete { job: job.id, end }),
                None => Input::LeftWorker { job: job.id },
            });
            self.hub.want_tick();
            if began.elapsed() < QUICK {
                self.quick_jobs.fetch_add(1, Relaxed);
            } else {
                self.quick_jobs.store(0, Relaxed);
            }
        }
        self.hub.announce();
        Ok(())
    }
}
