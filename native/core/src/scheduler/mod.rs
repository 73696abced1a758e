//! Everything that the engine decides between actions: which are loaded, which get a worker, and whose timer is due.
//!
//! It has no thread, clock or file. A runtime gives it a [`Store`], and then calls [`Scheduler::round`] with the time and
//! what has arrived, and carries out the [`Output`].
//!
//! Each of `alarms`, `backlog`, `deadlines`, `erasure`, `limits`, `outbox`, `residency`, `retention`, `shortages`,
//! `watchers` and `workers` keeps its own state and knows no other part but the outbox. The other files are what the
//! scheduler does with them.

mod alarms;
mod answers;
mod backlog;
mod children;
mod continuation;
mod deadlines;
mod ending;
mod erasure;
mod errands;
mod input;
mod limits;
mod lines;
mod loading;
mod matching;
mod outbox;
mod reencryption;
mod replay;
mod requests;
mod residency;
mod retention;
mod run;
mod runs;
mod schedules;
mod sharing;
mod shortages;
mod streams;
mod watchers;
mod workers;

use std::{collections::VecDeque, sync::Arc};

use self::{
    alarms::{Alarm, Alarms},
    backlog::Backlog,
    children::FollowUp,
    deadlines::Deadlines,
    erasure::Erasure,
    limits::NamedLimits,
    loading::Pressure,
    outbox::Outbox,
    residency::{Claim, Residency},
    retention::Retention,
    run::{Ending, Stage},
    schedules::Ticks,
    sharing::{Outgoing, Sharing},
    shortages::{Shortage, Shortages, WORTH_A_WARNING},
    streams::Followers,
    watchers::Watchers,
    workers::{Hold, Workers},
};
pub use self::{
    answers::Answered,
    input::{Environment, Input, Moment},
    outbox::{Commit, Interrupt, Output},
    schedules::schedule_name,
    sharing::{HAS_TURN, line_name},
};
use crate::{
    error::{Error, Result},
    machine::{
        Buffers, Rules,
        spec::{JobEnd, JobId},
    },
    protocol::{Command, Config, Event, Level, Reply, RunId, Stats, Ticket},
    record::Move,
    store::{
        Records, Store,
        cipher::Cipher,
        encrypted::{self, Decrypted},
        keys, migration,
        shared::Node,
    },
    types::Millis,
};

/// How soon to look again while something waits for a shortage to end.
const RECHECK: Millis = 50;
/// Waiting for a limit is what a limit is for, so only a long wait is worth a warning.
const STALLED_LIMIT: Millis = 60_000;
/// A work list gives back the further room that a large gather has needed.
const KEPT_ENTRIES: usize = 1_024;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Life {
    Open,
    Draining { grace_ends: Millis },
    Drained,
}

pub struct Scheduler {
    rules: Rules,
    listening: bool,
    life: Life,
    signals_ended: bool,
    moment: Moment,
    outbox: Outbox,
    deadlines: Deadlines,
    alarms: Alarms,
    backlog: Backlog,
    residency: Residency,
    pressure: Pressure,
    workers: Workers,
    watchers: Watchers,
    retention: Retention,
    shortages: Shortages,
    limits: NamedLimits,
    followers: Followers,
    schedules: Vec<Ticks>,
    erasure: Erasure,
    follow_ups: VecDeque<FollowUp>,
    cipher: Arc<Cipher>,
    message_retention: Millis,
    max_unread_messages: u32,
    buffers: Buffers,
    stats: Stats,
    sharing: Sharing,
    /// In clear, where nodes share one.
    database: Option<Arc<dyn Records>>,
    /// What the records that a node holds should stay under.
    max_held_bytes: u64,
}

impl Scheduler {
    /// `boot` tells this engine's start records from those of every other.
    pub fn open(
        store: Box<dyn Store>,
        mut environment: Box<dyn Environment>,
        config: &Config,
        boot: u64,
        now: Millis,
    ) -> Result<Self> {
        let (limits, policy) = (config.limits, store.policy());
        let salt = if config.keys.is_empty() { 0 } else { environment.new_uid().0 };
        let cipher = Arc::new(Cipher::new(&config.keys, salt));
        if let Some(Move { destination, .. }) = store.records().get(keys::MOVED)? {
            return Err(Error::Moved(destination.to_string()));
        }
        let database = store.database();
        // A node has its records in clear, and seals them as they leave.
        let mut store = match &database {
            Some(database) => encrypted::require_keys(&**database, &cipher).map(|()| store)?,
            None => encrypted::wrap(store, &cipher)?,
        };
        let migrated = migration::run(&mut *store)?;
        let mut outbox = Outbox::new(store, environment, config.simulated_time.is_some());
        let is_shared = database.is_some();
        outbox.outgoing = is_shared.then(|| Outgoing::new(boot as Node, boot, &cipher));
        let indexed = policy.keeps_indexes.then_some(&config.actions[..]);
        let mut scheduler = Self {
            rules: Rules {
                boot,
                max_calls_per_action: limits.max_calls_per_action,
                max_attempts_after_crashes: limits.max_attempts_after_crashes,
                reconciler_policy: limits.reconciler_policy,
            },
            listening: config.listening,
            life: Life::Open,
            signals_ended: false,
            moment: Moment { now, ..Moment::default() },
            limits: NamedLimits::new(&config.named_limits, &outbox)?,
            erasure: Erasure::new(limits.purge_delay, &outbox, now)?,
            outbox,
            followers: Followers::default(),
            schedules: Vec::new(),
            follow_ups: VecDeque::new(),
            database: database.map(|inner| Arc::new(Decrypted { inner, cipher: Arc::clone(&cipher) }) as _),
            sharing: Sharing::default(),
            max_held_bytes: config.store.memory_bytes,
            cipher,
            message_retention: limits.retention,
            max_unread_messages: limits.max_unread_messages,
            deadlines: Deadlines::new(is_shared),
            alarms: Alarms::default(),
            backlog: Backlog::new(indexed),
            residency: Residency::new(&limits, policy.long_wait, is_shared),
            pressure: Pressure::default(),
            workers: Workers::new(limits.max_workers),
            watchers: Watchers::default(),
            retention: Retention::new(policy.keeps_indexes.then_some(limits.retention), !is_shared),
            shortages: Shortages::default(),
            buffers: Buffers::default(),
            stats: Stats::default(),
        };
        if migrated > 0 {
            scheduler.outbox.log(Level::Info, format!("Migrated {migrated} unfinished requests from journal format 1"));
        }
        scheduler.open_schedules(&config.schedules)?;
        scheduler.recover(config.simulated_time.is_none())?;
        Ok(scheduler)
    }

    /// Applies the `inputs`, which came at the times beside them, and then the driver's `commands`. Writes one batch.
    pub fn round(
        &mut self,
        moment: Moment,
        inputs: impl IntoIterator<Item = (Millis, Input)>,
        commands: Vec<Command>,
    ) -> Result<()> {
        self.moment = Moment { now: self.moment.now.min(moment.now), ..moment };
        self.follow_wall_clock();
        self.outbox.tell_some_postponed();
        for (came_at, input) in inputs {
            // However late this round is, inputs and alarms take effect in the order in which they came.
            self.ring_alarms_before(came_at)?;
            self.moment.now = self.moment.now.max(came_at);
            match input {
                Input::Command(command) => self.obey(command)?,
                Input::Began { job } => self.job_began(job)?,
                Input::LeftWorker { job } => self.workers.left_worker(job),
                Input::Erased { complete } => self.erasure.ended(&mut self.outbox, self.moment.now, complete),
                Input::News(news) => self.hear(*news)?,
            }
        }
        self.moment.now = self.moment.now.max(moment.now);
        commands.into_iter().try_for_each(|command| self.obey(command))?;
        match self.life {
            Life::Open => {
                self.ring_alarms_before(self.moment.now.saturating_add(1))?;
                self.start_due_ticks()?;
                self.share_places()?;
                self.share_workers()?;
                self.erasure.begin_if_due(&mut self.outbox, self.moment.now);
            }
            Life::Draining { grace_ends } if self.has_drained(grace_ends) => {
                self.life = Life::Drained;
                self.outbox.tell_durably(Event::Drained);
            }
            Life::Draining { .. } | Life::Drained => {}
        }
        self.follow_up()?;
        self.serve_followers()?;
        self.flush()
    }

    /// Due every few milliseconds while [`Self::wants_tick`], and at [`Self::next_due`], each time after a round.
    pub fn tick(&mut self) -> Result<()> {
        self.outbox.tick()?;
        if self.life == Life::Open {
            let wall_time = self.wall_time();
            self.retention.sweep(&mut self.outbox, self.moment.now, wall_time)?;
        }
        self.outbox.flush()
    }

    /// After the last round: asks for the last commit.
    pub fn close(&mut self) -> Result<()> {
        self.leave();
        self.outbox.request_commit()
    }

    /// The jobs that have not reported their end.
    pub fn interrupts(&self) -> Vec<Interrupt> {
        self.workers.interrupts(None)
    }

    pub fn cipher(&self) -> Arc<Cipher> {
        Arc::clone(&self.cipher)
    }

    pub fn output(&mut self) -> &mut Output {
        &mut self.outbox.output
    }

    pub fn wants_tick(&self) -> bool {
        self.outbox.has_uncommitted() || self.outbox.has_postponed() || self.moment.driver_is_behind
    }

    /// Returns the time by which there must be another round.
    pub fn next_due(&self) -> Millis {
        let now = self.moment.now;
        let due = match self.life {
            Life::Open => {
                let backlog = self.backlog.next_due(None);
                let held_up =
                    backlog <= now || self.workers.needs_watching() || self.residency.waiting_runs_are_large();
                let others = [
                    self.alarms.next(),
                    self.retention.due,
                    self.residency.next_yield(Claim::Unattended),
                    self.limits.next_due(now),
                    self.next_tick(),
                    self.erasure.next_due(),
                ];
                others.into_iter().fold(if held_up { now + RECHECK } else { backlog }, Millis::min)
            }
            Life::Draining { grace_ends } if grace_ends > now => grace_ends,
            Life::Draining { .. } | Life::Drained => Millis::MAX,
        };
        due.min(self.next_poll())
    }

    /// How many threads the jobs that have been launched can need.
    pub fn thread_limit(&self) -> u32 {
        self.workers.thread_limit()
    }

    /// Tells whether the driver would only wait while another thread commits.
    pub fn driver_may_commit(&self) -> bool {
        const FEW: usize = 8;
        let can_wait = |event: &Event| matches!(event, Event::Unload { ended: true, .. });
        self.workers.running() <= FEW
            && self.outbox.policy.driver_may_commit
            && self.outbox.output.events.iter().all(can_wait)
    }

    fn flush(&mut self) -> Result<()> {
        self.prepare_exchange()?;
        self.outbox.flush()
    }

    fn obey(&mut self, command: Command) -> Result<()> {
        let Some(command) = self.divert(command) else { return Ok(()) };
        match command {
            Command::Submit { ticket, name, shard, input, watch, options } => {
                self.submit(ticket, name, shard, input, watch, &options.map(|boxed| *boxed).unwrap_or_default())?
            }
            Command::Join { ticket, name, mode } => self.join(ticket, &name.into(), mode)?,
            Command::Apply { ticket, name, change } => {
                let reply = self.apply(&name.into(), change)?;
                self.reply(ticket, reply);
            }
            Command::Intervene { ticket, name, change, by } => {
                let reply = self.apply_for(&name.into(), change, Some(by))?;
                self.reply(ticket, reply);
            }
            Command::Control { ticket, name, change, by } => self.control(ticket, &name.into(), change, by)?,
            Command::Sync { ticket } => self.reply(ticket, Reply::Done),
            Command::Await { run, created, nodes, roots, has_timers } => {
                self.residency.get_mut(run).into_iter().for_each(|run| run.has_timers = has_timers);
                self.begin_awaits(run, created, nodes, &roots)?;
            }
            Command::SetTimers { run, labels } => {
                self.feed(run, |run, _| labels.into_iter().for_each(|label| run.machine.set_timer(label)));
            }
            Command::TimerDue { run, label } => self.step(run, |run, _| run.machine.timer_due(label))?,
            Command::Drop { run, node } => self.step(run, |run, now| run.machine.drop_await(now, node))?,
            Command::Note { run, id, value } => self.feed(run, |run, now| run.machine.note(now, id, value)),
            Command::Cancel { run, node } => self.step(run, |run, now| run.machine.cancel(now, node))?,
            Command::Finish { run, created, outcome, failed } => {
                self.finish(run, created, Ending::Outcome { outcome, failed_call: None }, failed)?
            }
            Command::Continue { run, created, input, successor } => {
                self.finish(run, created, Ending::Continuation { input, successor }, None)?
            }
            Command::Chunk { job, value } => self.add_chunk(job, value)?,
            Command::Follow { ticket, name, offset } => self.followers.add(name.into(), ticket, offset),
            Command::Stop { run, reason, unreadable_signal } => self.stop_as_asked(run, reason, unreadable_signal)?,
            Command::Complete { job, end } => self.job_ended(job, end)?,
            Command::Drain { grace } => self.drain(grace),
            Command::Forget { name } => self.forget(&name.into())?,
            Command::EndSignals => self.end_signals()?,
            Command::Withdraw { ticket, name } => self.withdraw(ticket, &name),
        }
        self.outbox.end_transition()?;
        self.follow_up()
    }

    fn reply(&mut self, ticket: Ticket, reply: Reply) {
        self.outbox.tell_durably(Event::Replied { ticket, reply });
    }

    fn drain(&mut self, grace: Millis) {
        if self.life == Life::Open {
            self.life = Life::Draining { grace_ends: self.moment.now.saturating_add(grace) };
            self.outbox.tell_postponed_up_to(RunId::MAX);
            for id in self.residency.ids() {
                self.residency.get_mut(id).into_iter().for_each(|run| run.machine.close());
            }
        }
    }

    /// Code that has been given a last outcome may still return.
    fn has_drained(&self, grace_ends: Millis) -> bool {
        self.residency.iter().all(|run| {
            (run.machine.running_jobs() == 0 || grace_ends <= self.moment.now)
                && (run.machine.is_blocked() || !matches!(run.stage, Stage::Executing))
        })
    }

    fn follow_wall_clock(&mut self) {
        if let Some(step) = self.deadlines.follow(self.moment.skew) {
            let message = format!(
                "The wall clock was stepped by {step:+} ms. Sleeps and timeouts that are running keep their length, \
                 but after a restart they end by the wall clock."
            );
            self.outbox.log(Level::Warning, message);
        }
    }

    fn wall_time(&self) -> Millis {
        self.moment.now.saturating_add_signed(self.moment.skew)
    }

    fn ring_alarms_before(&mut self, end: Millis) -> Result<()> {
        while self.life == Life::Open
            && let Some((at, alarm)) = self.alarms.pop_before(end)
        {
            self.moment.now = self.moment.now.max(at);
            match alarm {
                Alarm::Run(id) => self.fire_timers(id)?,
                Alarm::Wake(name) => self.wake(&name)?,
            }
            self.outbox.end_transition()?;
            self.follow_up()?;
        }
        Ok(())
    }

    fn share_workers(&mut self) -> Result<()> {
        let now = self.moment.now;
        if self.workers.replace_stuck(now) > 0 {
            let (stuck, most) = (self.workers.count(Hold::Stuck), self.workers.most_stuck());
            self.shortages.warn(&mut self.outbox, now, Shortage::StuckCalls, || {
                format!(
                    "{stuck} calls were interrupted and still hold their threads. Up to {most} such threads are replaced, \
                     beyond maxWorkers. Give the calls' clients timeouts of their own."
                )
            });
        }
        while self.may_start_jobs() {
            while let Some((run, limit)) = self.limits.next_offer(now) {
                self.workers.join_line(run, Some(limit));
            }
            let has_jobs = |run| self.residency.get(run).is_some_and(|run| run.machine.running_jobs() > 0);
            let Some((run, job, hold, limit)) = self.workers.next_offer(now, has_jobs) else { break };
            self.grant(run, job, hold, limit)?;
            self.outbox.end_transition()?;
        }
        if let Some(limit) = self.limits.stalled(now, STALLED_LIMIT) {
            self.shortages.warn(&mut self.outbox, now, Shortage::Limit, || format!("Calls are waiting, because the {} places of the limit {} have been taken for {STALLED_LIMIT} ms or more. Raise it, or give its calls a timeout.", limit.concurrency, limit.name.quoted()));
        }
        if self.workers.stalled_for(now) >= WORTH_A_WARNING {
            let busy = self.workers.count(Hold::Regular);
            self.shortages.warn(&mut self.outbox, now, Shortage::Workers, || {
                format!(
                    "Calls are waiting, because all {busy} workers have been busy for {WORTH_A_WARNING} ms or more. Raise \
                     maxWorkers, or give slow calls a timeout."
                )
            });
        }
        Ok(())
    }

    fn job_began(&mut self, job: JobId) -> Result<()> {
        self.limits.job_began(self.moment.now, job);
        let Some((run, node)) = self.workers.find(job) else { return Ok(()) };
        self.step(run, |run, now| run.machine.job_began(now, node, job))
    }

    fn job_ended(&mut self, job: JobId, end: JobEnd) -> Result<()> {
        self.limits.job_ended(self.moment.now, job);
        let Some((run, node)) = self.workers.ended(job) else { return Ok(()) };
        if !matches!(end, JobEnd::Value(_))
            && self.residency.get(run).is_some_and(|run| run.machine.waits_for(node, job))
        {
            self.stop_if_exiting(run)?;
        }
        self.step(run, |run, now| run.machine.job_ended(now, node, job, end))
    }
}
