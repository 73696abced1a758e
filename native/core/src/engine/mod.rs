//! The running engine: the scheduler, the commit thread, the timer thread and the worker pool around one journal.

mod clock;
mod commit;
mod host;
mod hub;
mod pool;
mod scheduler;
mod timer;
mod writer;

use std::{
    path::Path,
    sync::{Arc, atomic::Ordering::SeqCst},
    thread::{self, JoinHandle},
    time::Duration,
};

use crossbeam::sync::Parker;
use parking_lot::Mutex;
use serde::Serialize;

pub use self::host::Host;
use self::{
    clock::Clock,
    commit::Committer,
    hub::{Hub, Input},
    pool::Pool,
    scheduler::Scheduler,
    writer::Writer,
};
use crate::{
    encoding::append_message,
    error::{Error, Result},
    journal::{Journal, Logging, segment::Segment},
    protocol::{Command, Config, Event, Query},
};

/// Beyond this, whoever posts also does the work, which slows a flood to the journal's pace.
const INBOX_LIMIT_BYTES: usize = 4 << 20;
/// How long closing waits for interrupted calls before it leaves their threads behind.
const WORKER_EXIT_WAIT: Duration = Duration::from_secs(1);

struct Core {
    hub: Arc<Hub>,
    committer: Committer,
    /// `None` once closed.
    scheduler: Mutex<Option<Scheduler>>,
}

impl Core {
    fn with_scheduler<T>(&self, work: impl FnOnce(&mut Scheduler) -> Result<T>) -> Result<T> {
        let result = self.with_scheduler_only(work);
        self.committer.wake();
        result
    }

    /// The driver's turn. With few calls under way it syncs by itself: it would only wait, and waking the commit thread
    /// costs a good part of a sync. With many, it has their results to work on meanwhile.
    fn pump_for_driver(&self, commands: Vec<Command>) -> Result<()> {
        let idle =
            self.with_scheduler_only(|scheduler| scheduler.pump(commands).map(|()| scheduler.is_nearly_idle()))?;
        if idle && self.hub.events.is_empty() {
            return self.committer.serve_here();
        }
        self.committer.wake();
        Ok(())
    }

    /// Leaves it to the caller to have the commits served that `work` asks for.
    fn with_scheduler_only<T>(&self, work: impl FnOnce(&mut Scheduler) -> Result<T>) -> Result<T> {
        let mut scheduler = self.scheduler.lock();
        self.hub.check()?;
        let scheduler = scheduler.as_mut().ok_or(Error::Closed)?;
        self.hub.guard(|| work(scheduler))
    }
}

struct Threads {
    commit: JoinHandle<()>,
    timer: JoinHandle<()>,
}

pub struct Engine {
    core: Arc<Core>,
    driver: Mutex<Parker>,
    threads: Mutex<Option<Threads>>,
}

impl Engine {
    pub fn open(config: Config, host: Box<dyn Host>) -> Result<Self> {
        let logging = if config.shared_log.is_some() { Logging::Elsewhere } else { Logging::Local };
        let directory = Path::new(&*config.directory);
        let journal = if config.simulation.is_some_and(|simulation| simulation.in_memory) {
            Journal::in_memory(directory, config.journal_memory_bytes)?
        } else {
            Arc::new(Journal::open(directory, config.journal_memory_bytes, logging)?)
        };
        let driver = Parker::new();
        let clock = Clock::new(config.simulation.map(|simulation| simulation.now));
        let hub = Arc::new(Hub::new(host, clock, driver.unparker().clone()));
        let runtime = worker_runtime(&config, &hub)?;
        let pool = Pool::new(Arc::clone(&hub), runtime.handle().clone());
        let parker = Parker::new();
        let committer =
            Committer::new(Arc::clone(&hub), pool, Arc::clone(&journal), &config, parker.unparker().clone());
        let writer = Writer::new(Arc::clone(&hub), Arc::clone(&journal), &config);
        let scheduler = Scheduler::open(Arc::clone(&hub), journal, writer, config)?;
        let core = Arc::new(Core { hub: Arc::clone(&hub), committer, scheduler: Mutex::new(Some(scheduler)) });

        let (committing, timed) = (Arc::clone(&core), Arc::clone(&core));
        let commit = spawn("pawl-commit", &hub, move || committing.committer.run(&parker))?;
        let timer = spawn("pawl-timer", &hub, move || {
            runtime.block_on(timer::run(&timed));
            runtime.shutdown_timeout(WORKER_EXIT_WAIT);
        })
        .inspect_err(|_| core.committer.close())?;
        Ok(Self { core, driver: Mutex::new(driver), threads: Mutex::new(Some(Threads { commit, timer })) })
    }

    /// The driver's round: applies its commands, and waits up to `wait` for an event. Only one thread may wait.
    pub fn exchange(&self, mut commands: Vec<Command>, wait: Option<Duration>) -> Result<()> {
        let hub = &self.core.hub;
        let deadline = wait.and_then(|wait| std::time::Instant::now().checked_add(wait));
        loop {
            let pumped = if commands.is_empty() && hub.inbox.is_empty() {
                hub.check()
            } else {
                self.core.pump_for_driver(std::mem::take(&mut commands))
            };
            // What became durable before a fault is still true.
            if !hub.events.is_empty() {
                return Ok(());
            }
            pumped?;
            match deadline {
                None => self.driver.lock().park(),
                Some(deadline) if deadline > std::time::Instant::now() => self.driver.lock().park_deadline(deadline),
                Some(_) => return Ok(()),
            }
        }
    }

    pub fn next_event(&self) -> Option<Event> {
        self.core.hub.events.pop()
    }

    /// Queues commands from any thread. `bytes` is their size, by which the queue is bounded.
    pub fn post(&self, commands: Vec<Command>, bytes: usize) -> Result<()> {
        let hub = &self.core.hub;
        hub.check()?;
        hub.post(commands.into_iter().map(Input::Command));
        if hub.inbox_bytes.fetch_add(bytes, SeqCst) + bytes > INBOX_LIMIT_BYTES {
            self.core.with_scheduler(|scheduler| scheduler.pump(Vec::new()))?;
        }
        Ok(())
    }

    /// Returns the encoded answer, as of after every command that was posted before.
    pub fn ask(&self, query: Query) -> Result<Vec<u8>> {
        match query {
            Query::Status { name } => self.answer(|scheduler| scheduler.status(name)),
            Query::UnknownCalls => {
                let (journal, boot) = self.after_pump(|scheduler| Ok(scheduler.journal()))?;
                let calls = self.core.hub.guard(|| journal.unknown_calls(Some(boot)))?;
                let keyed = calls.iter().map(|call| (call, call.uid.idempotency_key(&call.id).as_u128()));
                Ok(encoded(&keyed.collect::<Vec<_>>()))
            }
            Query::Stats => self.answer(|scheduler| Ok(scheduler.stats())),
            Query::Describe { name } => self.answer(|scheduler| scheduler.describe(&name)),
            Query::ExportChanges => self.answer(Scheduler::export_changes),
            Query::Import { segment, from, first_shard, last_shard } => {
                let segment = Segment::decode(&segment)?;
                self.answer(|scheduler| scheduler.import(&segment, from, first_shard..=last_shard))
            }
            Query::ListActions => self.answer(|scheduler| scheduler.list_actions()),
            Query::Rest { name } => self.answer(|scheduler| Ok(scheduler.rest(&name))),
            Query::SetTime { now } => self.answer(|scheduler| scheduler.set_time(now)),
            Query::Rewind { name } => self.answer(|scheduler| scheduler.rewind(name)),
        }
    }

    /// Stops as a crash would: nothing more is written and no job begins. [`Self::close`] must still follow.
    pub fn abandon(&self) {
        self.core.hub.fail(Error::Abandoned);
    }

    /// Makes what has been reported durable, interrupts the jobs that are left, and releases the journal.
    ///
    /// Fails only if that last write did. A fault from before has been reported already.
    pub fn close(&self) -> Result<()> {
        let mut threads = self.threads.lock();
        let Some(Threads { commit, timer }) = threads.take() else { return Ok(()) };
        let hub = &self.core.hub;
        let healthy = hub.check().is_ok();
        let _ = self.core.with_scheduler(Scheduler::close);
        let scheduler = self.core.scheduler.lock().take();
        let flights: Vec<_> = scheduler.iter().flat_map(Scheduler::flights).collect();
        drop(scheduler);
        self.core.committer.close();
        let _ = commit.join();
        let result = if healthy { hub.check() } else { Ok(()) };
        hub.fail(Error::Closed);
        flights.into_iter().for_each(|(node, job)| hub.host.interrupt(node, job));
        let _ = timer.join();
        result
    }

    fn after_pump<T>(&self, read: impl FnOnce(&mut Scheduler) -> Result<T>) -> Result<T> {
        self.core.with_scheduler(|scheduler| scheduler.pump(Vec::new()).and_then(|()| read(scheduler)))
    }

    fn answer<T: Serialize>(&self, read: impl FnOnce(&mut Scheduler) -> Result<T>) -> Result<Vec<u8>> {
        self.after_pump(read).map(|answer| encoded(&answer))
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        let _ = self.close();
    }
}

fn encoded(message: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    append_message(&mut bytes, message);
    bytes
}

fn worker_runtime(config: &Config, hub: &Arc<Hub>) -> Result<tokio::runtime::Runtime> {
    const NAME: &str = "pawl-worker";
    let (starting, stopping) = (Arc::clone(hub), Arc::clone(hub));
    tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .max_blocking_threads(config.max_workers.max(1) as usize)
        .thread_keep_alive(Duration::from_millis(config.worker_keep_alive))
        .thread_name(NAME)
        .on_thread_start(move || starting.host.thread_started(NAME))
        .on_thread_stop(move || stopping.host.thread_stopping())
        .build()
        .map_err(|error| Error::Internal(format!("cannot start the worker pool: {error}")))
}

fn spawn(name: &'static str, hub: &Arc<Hub>, work: impl FnOnce() + Send + 'static) -> Result<JoinHandle<()>> {
    let hub = Arc::clone(hub);
    let body = move || {
        hub.host.thread_started(name);
        work();
        hub.host.thread_stopping();
    };
    let spawned = thread::Builder::new().name(name.to_owned()).spawn(body);
    spawned.map_err(|error| Error::Internal(format!("cannot start {name}: {error}")))
}
