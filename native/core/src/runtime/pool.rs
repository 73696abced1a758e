//! The worker pool. It grows to its limit as calls block, and shrinks when they are over.

use std::{
    collections::VecDeque,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU32, Ordering::SeqCst},
    },
    time::Duration,
};

use crossbeam::queue::SegQueue;
use parking_lot::{Condvar, Mutex, MutexGuard};

use super::{Ran, hub::Hub, threads};
use crate::{
    error::Result,
    machine::Job,
    protocol::{Command, Config, Level, RunId},
    scheduler::Input,
};

/// A worker wakes another one before it begins a job, so that a job which blocks cannot hold up the queue.
pub(super) struct Pool {
    hub: Arc<Hub>,
    max_threads: AtomicU32,
    keep_alive: Duration,
    threads: Mutex<Threads>,
    all_ended: Condvar,
    ready: SegQueue<(RunId, Job)>,
    /// A worker has been asked for, and has not yet come to the queue.
    summoned: AtomicBool,
}

#[derive(Default)]
struct Threads {
    live: u32,
    /// The last to come is the first to be woken. Its memory is still in the caches, and the others can run out their time.
    idle: VecDeque<Arc<Sleeper>>,
    /// No worker has answered that yet.
    is_wanted: bool,
    /// The system refused the last thread that was asked for.
    refused: bool,
}

#[derive(Default)]
struct Sleeper {
    is_chosen: AtomicBool,
    chosen: Condvar,
}

impl Sleeper {
    /// Once it has been taken from the idle ones, and before their lock is released.
    fn choose(&self) {
        self.is_chosen.store(true, SeqCst);
    }
}

impl Pool {
    pub fn new(hub: Arc<Hub>, config: &Config) -> Arc<Self> {
        let (max_threads, keep_alive) = (AtomicU32::new(1), Duration::from_millis(config.worker_keep_alive));
        let (threads, all_ended, ready, summoned) = Default::default();
        Arc::new(Self { hub, max_threads, keep_alive, threads, all_ended, ready, summoned })
    }

    pub fn launch(self: &Arc<Self>, jobs: impl IntoIterator<Item = (RunId, Job)>) {
        jobs.into_iter().for_each(|job| self.ready.push(job));
        self.summon();
    }

    /// A job may be waiting for the thread that this allows.
    pub fn set_limit(self: &Arc<Self>, limit: u32) {
        if self.max_threads.load(SeqCst) != limit && self.max_threads.swap(limit, SeqCst) < limit {
            let threads = self.threads.lock();
            if threads.is_wanted {
                self.find_thread(threads);
            }
        }
    }

    pub fn retry_refused_thread(self: &Arc<Self>) {
        let threads = self.threads.lock();
        if threads.refused && threads.is_wanted {
            self.find_thread(threads);
        }
    }

    /// Once the engine has stopped: ends the idle workers, and waits this long for the others.
    pub fn close(&self, wait: Duration) {
        let mut threads = self.threads.lock();
        for sleeper in threads.idle.drain(..) {
            sleeper.choose();
            sleeper.chosen.notify_one();
        }
        self.all_ended.wait_while_for(&mut threads, |threads| threads.live > 0, wait);
    }

    fn summon(self: &Arc<Self>) {
        if !self.ready.is_empty() && !self.summoned.load(SeqCst) && !self.summoned.swap(true, SeqCst) {
            let mut threads = self.threads.lock();
            threads.is_wanted = true;
            self.find_thread(threads);
        }
    }

    /// If there is none to be had, the next worker to finish takes the summons.
    fn find_thread(self: &Arc<Self>, mut threads: MutexGuard<Threads>) {
        if let Some(sleeper) = threads.idle.pop_back() {
            sleeper.choose();
            drop(threads);
            sleeper.chosen.notify_one();
        } else if threads.live < self.max_threads.load(SeqCst) {
            threads.live += 1;
            let pool = Arc::clone(self);
            let spawn = || threads::spawn("pawl-worker", &self.hub, move || pool.serve());
            let refusal = MutexGuard::unlocked(&mut threads, spawn).err();
            let known = std::mem::replace(&mut threads.refused, refusal.is_some());
            let Some(refusal) = refusal else { return };
            threads.live -= 1;
            let live = threads.live;
            drop(threads);
            self.hub.want_tick();
            if !known {
                let message = format!("{refusal} Calls wait for the {live} workers that there are; see maxWorkers.");
                self.hub.host.log(Level::Warning, &message);
            }
        }
    }

    /// A worker's life.
    fn serve(self: &Arc<Self>) {
        let own = Arc::new(Sleeper::default());
        let mut threads = self.threads.lock();
        while self.hub.check().is_ok() {
            if std::mem::take(&mut threads.is_wanted) {
                MutexGuard::unlocked(&mut threads, || drop(self.hub.guard(|| self.work())));
                continue;
            }
            threads.idle.push_back(Arc::clone(&own));
            own.chosen.wait_while_for(&mut threads, |_| !own.is_chosen.load(SeqCst), self.keep_alive);
            if !own.is_chosen.swap(false, SeqCst) {
                threads.idle.retain(|other| !Arc::ptr_eq(other, &own));
                break;
            }
        }
        threads.live -= 1;
        self.all_ended.notify_all();
    }

    /// A worker that goes straight on leaves it to the one summoned to wake the driver, which so gets a batch.
    fn work(self: &Arc<Self>) -> Result<()> {
        self.summoned.store(false, SeqCst);
        self.hub.announce();
        while let Some((run, job)) = self.ready.pop() {
            self.hub.check()?;
            self.summon();
            if job.timed {
                self.hub.receive(Input::Began { job: job.id });
                // The worker that was summoned may be waiting for this very thread.
                self.hub.want_tick();
            }
            if !self.summoned.load(SeqCst) {
                self.hub.announce();
            }
            match self.hub.host.run(run, &job)? {
                Ran::Ended(end) => self.hub.receive(Input::Command(Command::Complete { job: job.id, end })),
                Ran::WithoutThread => self.hub.receive(Input::LeftWorker { job: job.id }),
                Ran::OnHostThread => {}
            }
            self.hub.want_tick();
        }
        self.hub.announce();
        Ok(())
    }
}
