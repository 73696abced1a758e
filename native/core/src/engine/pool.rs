//! The worker pool, on tokio's elastic blocking threads.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering::SeqCst},
};

use crossbeam::queue::SegQueue;
use tokio::runtime::Handle;

use super::hub::{Hub, Input};
use crate::{error::Result, machine::Job, protocol::Command};

/// Wakes workers one by one: each summons the next before it begins a job. Jobs that block all get a thread, and a
/// burst of quick ones is done by a few, without a wake-up each.
pub(super) struct Pool {
    hub: Arc<Hub>,
    threads: Handle,
    ready: SegQueue<Job>,
    summoned: AtomicBool,
}

impl Pool {
    pub fn new(hub: Arc<Hub>, threads: Handle) -> Arc<Self> {
        Arc::new(Self { hub, threads, ready: SegQueue::new(), summoned: AtomicBool::new(false) })
    }

    pub fn launch(self: &Arc<Self>, jobs: impl IntoIterator<Item = Job>) {
        jobs.into_iter().for_each(|job| self.ready.push(job));
        self.summon();
    }

    fn summon(self: &Arc<Self>) {
        if !self.ready.is_empty() && !self.summoned.swap(true, SeqCst) {
            let pool = Arc::clone(self);
            self.threads.spawn_blocking(move || drop(pool.hub.guard(|| pool.work())));
        }
    }

    fn work(self: &Arc<Self>) -> Result<()> {
        self.summoned.store(false, SeqCst);
        while let Some(job) = self.ready.pop() {
            self.hub.check()?;
            self.summon();
            if job.timed {
                self.hub.post([Input::Began { job: job.id, at: self.hub.clock.now() }]);
            }
            self.hub.post([match self.hub.host.run(&job)? {
                Some(end) => Input::Command(Command::Complete { job: job.id, end }),
                None => Input::LeftWorker { job: job.id },
            }]);
        }
        Ok(())
    }
}
