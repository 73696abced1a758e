//! Runs the scheduler for whichever thread has something for it, and hands its output to the others.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::SeqCst},
    },
    thread::JoinHandle,
    time::Duration,
};

use parking_lot::Mutex;

use super::{commit::GroupCommit, eraser::Eraser, hub::Hub, pool::Pool};
use crate::{
    error::{Error, Result},
    protocol::Command,
    scheduler::Scheduler,
};

/// How long closing waits for interrupted calls before it leaves their threads behind.
const WORKER_EXIT_WAIT: Duration = Duration::from_secs(1);
/// How often a thread that waits for the scheduler looks whether the engine has stopped.
const LOCK_WAIT: Duration = Duration::from_millis(100);

pub(super) struct Core {
    pub hub: Arc<Hub>,
    pub pool: Arc<Pool>,
    pub commits: GroupCommit,
    /// Tells the timer thread to close the engine.
    pub closing: AtomicBool,
    eraser: Eraser,
    /// `None` once closed.
    scheduler: Mutex<Option<Scheduler>>,
}

impl Core {
    pub fn new(hub: Arc<Hub>, pool: Arc<Pool>, commits: GroupCommit, eraser: Eraser, scheduler: Scheduler) -> Self {
        Self { hub, pool, commits, eraser, closing: AtomicBool::new(false), scheduler: Mutex::new(Some(scheduler)) }
    }

    /// Runs a round, and then `work`.
    pub fn after_round<T>(&self, work: impl FnOnce(&mut Scheduler) -> Result<T>) -> Result<T> {
        let result = self.with_scheduler(Vec::new(), work);
        self.commits.wake();
        result
    }

    /// With few calls under way the driver commits by itself: it would only wait, and waking the commit thread costs a
    /// good part of a sync. With many, it has their results to work on meanwhile.
    pub fn round_for_driver(&self, commands: Vec<Command>, would_wait: bool) -> Result<()> {
        let would_wait = would_wait && !self.hub.has_events();
        if self.with_scheduler(commands, |scheduler| Ok(scheduler.driver_may_commit()))? && would_wait {
            return self.commits.serve_here();
        }
        self.commits.wake();
        Ok(())
    }

    pub fn tick(&self) -> Result<()> {
        self.after_round(|scheduler| {
            scheduler.tick()?;
            self.hub.timer_due.store(scheduler.next_due(), SeqCst);
            Ok(())
        })
    }

    /// Releases the store before it returns, so that the caller can try again at once.
    pub fn abort_opening(&self) {
        self.commits.close();
        self.commits.release();
        *self.scheduler.lock() = None;
    }

    /// On the timer thread, so that whoever asked can stop waiting for a store that hangs.
    pub fn close(&self, commit_thread: JoinHandle<()>) -> Result<()> {
        let hub = &self.hub;
        let healthy = hub.check().is_ok();
        let _ = self.after_round(Scheduler::close);
        let jobs = self.scheduler.lock().take().map(|scheduler| scheduler.interrupts());
        self.commits.close();
        jobs.into_iter().flatten().for_each(|job| hub.host.interrupt(job));
        let _ = commit_thread.join();
        self.eraser.close();
        let result = if healthy { hub.check() } else { Ok(()) };
        hub.fail(Error::Closed);
        self.pool.close(WORKER_EXIT_WAIT);
        result
    }

    /// Leaves it to the caller to have the commits served.
    fn with_scheduler<T>(&self, commands: Vec<Command>, work: impl FnOnce(&mut Scheduler) -> Result<T>) -> Result<T> {
        let hub = &self.hub;
        // Its holder may be stuck in a write.
        let mut held = loop {
            match self.scheduler.try_lock_for(LOCK_WAIT) {
                Some(scheduler) => break scheduler,
                None => hub.check()?,
            }
        };
        hub.check()?;
        let scheduler = held.as_mut().ok_or(Error::Closed)?;
        let result = hub.guard(|| {
            let moment = hub.moment();
            hub.inbox_bytes.store(0, SeqCst);
            // Only what is there now: a flood of submissions must not keep the round from ending.
            scheduler.round(moment, (0..hub.inbox.len()).map_while(|_| hub.inbox.pop()), commands)?;
            let result = work(scheduler)?;
            self.hand_on(scheduler);
            Ok(result)
        });
        let logs = std::mem::take(&mut scheduler.output().logs);
        drop(held);
        logs.iter().for_each(|(level, message)| hub.host.log(*level, message));
        result
    }

    fn hand_on(&self, scheduler: &mut Scheduler) {
        let hub = &self.hub;
        self.pool.set_limit(scheduler.thread_limit());
        let due = scheduler.next_due();
        if scheduler.wants_tick() {
            hub.want_tick();
        }
        let output = scheduler.output();
        // First, so that the events of a commit cannot overtake these.
        hub.publish(output.events.drain(..));
        output.commits.drain(..).for_each(|commit| hub.commits.push(commit));
        if std::mem::take(&mut output.erase) {
            self.eraser.begin(hub);
        }
        let interrupts = output.interrupts.drain(..).map(|job| hub.interrupts.push(job)).count();
        if hub.timer_due.fetch_min(due, SeqCst) > due || interrupts > 0 {
            hub.timer.unpark();
        }
    }
}
