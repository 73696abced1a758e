//! Feeds a loaded action's machine, and carries out what it decides.

use std::sync::Arc;

use super::{
    KEPT_ENTRIES, Life, Scheduler,
    children::FollowUp,
    limits::LimitId,
    outbox::{Interrupt, Owner},
    run::{Run, Stage},
    sharing::Tickets,
    workers::Hold,
};
use crate::{
    error::Result,
    machine::{Effect, Misuse, spec::JobId},
    protocol::{Event, Level, LongWait, Notice, RunId, Stop, Subject, Ticket},
    record::{self, ActionRecord, ActionState, Cause, Happening, Parent, Step, StepRecord, UnknownCall},
    store::keys,
    types::{Millis, Text, Uid},
};

impl Scheduler {
    /// Returns whether the run's code may go on.
    pub(super) fn declare(&mut self, id: RunId, created: Vec<Text>) -> Result<bool> {
        let Some(run) = self.residency.get_mut(id).filter(|run| matches!(run.stage, Stage::Executing)) else {
            return Ok(false);
        };
        run.machine
            .declare(created)
            .map_or_else(|misuse| self.stop_for_misuse(id, misuse).map(|()| false), |()| Ok(true))
    }

    pub(super) fn fire_timers(&mut self, id: RunId) -> Result<()> {
        let Some(run) = self.residency.get_mut(id) else { return Ok(()) };
        run.timer = None;
        if run.machine.has_timeout_due(self.moment.now) {
            self.stop_if_exiting(id)?;
        }
        self.step(id, |run, now| run.machine.advance(now))
    }

    pub(super) fn grant(&mut self, id: RunId, job: JobId, hold: Hold, limit: Option<LimitId>) -> Result<()> {
        let (name, mut taken) = (limit.map(|limit| self.limits.name(limit).clone()), false);
        let owner = self.compute(id, |run, now| {
            match limit {
                Some(limit) => run.limit_lines.retain(|&other| other != limit),
                None => run.in_worker_line = false,
            }
            taken = run.machine.grant(now, job, name.as_ref());
        });
        self.carry_out(id, owner, hold);
        if let Some(limit) = limit {
            self.limits.offer_ended(self.moment.now, limit, taken.then_some(job));
        }
        self.reschedule(id)
    }

    pub(super) fn stop_as_asked(&mut self, id: RunId, reason: Text, unreadable_signal: Option<Text>) -> Result<()> {
        if let Some(signal) = unreadable_signal {
            self.mark_unreadable(id, &signal)?;
        }
        self.stop(id, Stop::Asked, reason);
        self.reschedule(id)
    }

    /// Comes before a failure is recorded. An application's shutdown hooks run alongside its calls, and may be what made
    /// one fail. Other actions go on, since a hook may as well be waiting for them.
    pub(super) fn stop_if_exiting(&mut self, id: RunId) -> Result<bool> {
        let exiting = self.life == Life::Open && self.outbox.environment.is_exiting();
        if exiting && let Some(run) = self.residency.get_mut(id) {
            run.machine.close();
            let message = Text::from(format!(
                "The process is shutting down, which may be what caused a failure in {}. That is not recorded, and the \
                 next open resumes the action",
                run.owner.name
            ));
            self.stop(id, Stop::Exiting { message: message.clone() }, message);
            self.reschedule(id)?;
        }
        Ok(exiting)
    }

    /// Has the action begin again from the top, once its running calls have ended.
    pub(super) fn run_again(&mut self, id: RunId) -> Result<()> {
        if self.residency.get(id).is_some_and(|run| run.record.state != ActionState::Running) {
            self.change_record(id, |record| record.state = ActionState::Running);
        }
        self.step(id, |run, _| {
            run.stage = Stage::Halting;
            run.machine.halt();
        })
    }

    pub(super) fn change_record(&mut self, id: RunId, change: impl FnOnce(&mut ActionRecord)) {
        if let Some(run) = self.residency.get_mut(id) {
            let old = run.record.clone();
            change(&mut run.record);
            self.outbox.put_action(&run.owner.name, Some(&old), &run.record);
        }
    }

    pub(super) fn interrupt(&mut self, interrupt: Interrupt) {
        self.workers.interrupted(self.moment.now, interrupt.job);
        self.outbox.output.interrupts.push(interrupt);
    }

    /// Gives a run an input, and brings the journal, the queues and the alarms up to date with it.
    pub(super) fn step(&mut self, id: RunId, input: impl FnOnce(&mut Run, Millis)) -> Result<()> {
        self.feed(id, input);
        self.reschedule(id)
    }

    pub(super) fn feed(&mut self, id: RunId, input: impl FnOnce(&mut Run, Millis)) {
        let owner = self.compute(id, input);
        self.carry_out(id, owner, Hold::Regular);
    }

    /// Returns the run's owner if the input has had effects, which are then in the buffers.
    pub(super) fn compute(&mut self, id: RunId, input: impl FnOnce(&mut Run, Millis)) -> Option<Owner> {
        let run = self.residency.get_mut(id)?;
        run.machine.swap_buffers(&mut self.buffers);
        run.machine.set_skew(self.moment.skew);
        input(run, self.moment.now);
        run.machine.swap_buffers(&mut self.buffers);
        (!self.buffers.effects.is_empty()).then(|| run.owner.clone())
    }

    /// `hold` is what a job that is launched counts against.
    pub(super) fn carry_out(&mut self, run: RunId, owner: Option<Owner>, hold: Hold) {
        let Some(owner) = owner else { return };
        let mut effects = std::mem::take(&mut self.buffers.effects);
        for effect in effects.drain(..) {
            match effect {
                Effect::Record { id, record, fresh } => self.record_step(run, &owner, &id, record, fresh),
                Effect::RecordCancellation(cancellation) => {
                    self.change_record(run, |record| record.cancellation = cancellation)
                }
                Effect::RecordDrop { label, order } => {
                    self.outbox.put(&owner, &keys::drop(owner.uid, order, &label), &order)
                }
                Effect::Launch(job) => {
                    self.workers.began(self.moment.now, job.id, run, job.node, hold);
                    self.outbox.launch_durably(run, job);
                }
                Effect::Interrupt { node, job } => self.interrupt(Interrupt { run, node, job }),
                Effect::Settled { node, settlement } => {
                    let event = Event::Settled { run, node, settlement };
                    self.residency
                        .get_mut(run)
                        .into_iter()
                        .for_each(|run| run.result_bytes += event.payload_bytes() as u64);
                    self.outbox.tell(event);
                }
                Effect::Resume { node, cancelled } => {
                    let replays = self
                        .residency
                        .get(run)
                        .is_some_and(|run| run.is_replaying() && run.machine.settled_before(node, &run.record));
                    self.outbox.tell(Event::Resume { run, node, cancelled, replays });
                }
                Effect::Dropped(node) => self.outbox.tell(Event::Dropped { run, node }),
                Effect::RecordTimer { label, order } => {
                    self.outbox.put(&owner, &keys::timer(owner.uid, &label), &order)
                }
                Effect::FireTimer(label) => self.outbox.tell(Event::TimerFired { run, label }),
                Effect::Replayed(id) => self.notice(run, &id, Notice::Replayed),
                Effect::GaveUp { id, attempts, listed } => {
                    self.notice(run, &id, Notice::Unknown);
                    if listed {
                        self.list_as_unknown(&owner, &id, attempts, "Pawl has given up");
                    }
                }
                Effect::Pause { id, cause } => self.pause(run, &owner, &id, &cause),
                Effect::Child { id, record, spec } => {
                    let (Owner { name, uid, shard }, origin) = (owner.clone(), self.origin(run, &owner));
                    let parent =
                        Parent { name: (*name).clone(), uid, origin, shard, step: id, detached: record.detached };
                    self.follow_ups.push_back(FollowUp::Child { run, parent, record, spec });
                }
                Effect::Consume { channel, number } => {
                    let origin = self.origin(run, &owner);
                    self.outbox.change(&owner, &keys::message(origin, &channel, number), None);
                    self.outbox.put(&owner, &keys::received(origin, &channel), &(number + 1));
                }
                Effect::Publish { id, value } => self.append(run, id, 0, 0, value),
                Effect::RequirePatch { id, required: true } => {
                    self.outbox.put(&owner, &keys::patch(owner.uid, &id), &0_u64)
                }
                Effect::RequirePatch { id, required: false } => {
                    self.outbox.change(&owner, &keys::patch(owner.uid, &id), None)
                }
            }
        }
        effects.shrink_to(KEPT_ENTRIES);
        self.buffers.effects = effects;
    }

    fn origin(&self, run: RunId, owner: &Owner) -> Uid {
        self.residency.get(run).map_or(owner.uid, |run| run.record.origin())
    }

    pub(super) fn stop_for_misuse(&mut self, id: RunId, Misuse { problem, mismatched }: Misuse) -> Result<()> {
        let Some(run) = self.residency.get(id) else { return Ok(()) };
        let message = Text::from(format!("In {}: {problem}", run.owner.name));
        self.stop(id, Stop::Misuse { message: message.clone(), mismatched }, message);
        self.reschedule(id)
    }

    fn pause(&mut self, run: RunId, owner: &Owner, id: &Text, cause: &Cause) {
        // Not the cause's own words, which can hold a payload.
        let what = if matches!(cause, Cause::Thrown(_)) { "its reply was lost".into() } else { cause.describe() };
        let message = Text::from(format!(
            "The call {} of {} may or may not have had its effect ({}), so the action is paused. Look it up under the \
             idempotency key {}, and resolve it",
            id.quoted(),
            owner.name,
            &*what,
            owner.uid.idempotency_key(id)
        ));
        self.outbox.log(Level::Warning, message.to_string());
        self.stop(run, Stop::Paused { message: message.clone() }, message);
    }

    pub(super) fn stop(&mut self, id: RunId, why: Stop, reason: Text) {
        let Some(run) = self.residency.get_mut(id).filter(|run| !matches!(run.stage, Stage::Halting)) else { return };
        run.stage = Stage::Halting;
        run.machine.halt();
        // Those who wait for the result go on waiting while a person can bring it about.
        let paused = matches!(why, Stop::Paused { .. }) && self.outbox.policy.allows_corrections;
        let mut tickets = if paused { Vec::new() } else { self.watchers.take(&run.owner.name) };
        // Another node resumes it once this one has gone, and callers elsewhere need not know.
        let waits_on = |ticket: &mut Ticket| matches!(why, Stop::Exiting { .. }) && Tickets::is_foreign(*ticket);
        tickets.extract_if(.., waits_on).for_each(|ticket| self.watchers.add(&run.owner.name, ticket));
        if let Some(parent) = run.record.attached_to().filter(|_| !self.outbox.policy.has_callers) {
            let why = match &why {
                // Not the reason, which can quote a payload.
                Stop::Asked => Stop::Misuse {
                    message: format!("Its child, the {}, has stopped", run.owner.name).into(),
                    mismatched: None,
                },
                other => other.clone(),
            };
            self.follow_ups.push_back(FollowUp::Stopped { parent: parent.name.clone(), why });
        }
        self.change_record(id, |record| record.state = ActionState::Stopped { reason, paused });
        self.outbox.tell(Event::Stopped { run: id, why, tickets });
    }

    /// Lets a later value replace the signal's, unless other code has read this one and acted on it.
    fn mark_unreadable(&mut self, id: RunId, signal: &Text) -> Result<()> {
        let records = self.outbox.current()?;
        // A run that is halting may have read a value that has been replaced since.
        let Some(run) = self.residency.get(id).filter(|run| matches!(run.stage, Stage::Executing)) else {
            return Ok(());
        };
        let uid = run.owner.uid;
        let Some(mut record) = records.step(uid, signal)? else { return Ok(()) };
        if run.new_signals.contains(signal) || !records.has_acted_on(uid, signal, &record)? {
            // After all that has been begun, so that a later run can tell that none of it rests on this value.
            let at = records.last_act(uid, signal)?.map_or(0, |last| last + 1).max(self.wall_time());
            record::mark(&mut record.history, at, Happening::Failed);
            self.outbox.put(&run.owner, &keys::step(uid, signal), &record);
        }
        Ok(())
    }

    pub(super) fn notice(&mut self, run: RunId, id: &Text, notice: Notice) {
        *match notice {
            Notice::Replayed => &mut self.stats.replayed,
            Notice::Reconciled => &mut self.stats.reconciled,
            Notice::Unknown => &mut self.stats.unknown,
            Notice::Orphaned => &mut self.stats.orphaned,
        } += 1;
        if self.listening {
            self.outbox.tell(Event::Noticed { run, id: id.clone(), notice });
        }
    }

    fn record_step(&mut self, run: RunId, owner: &Owner, id: &Text, mut record: StepRecord, fresh: usize) {
        self.deadlines.store_step(owner.uid, id, &mut record.step);
        self.outbox.put(owner, &keys::step(owner.uid, id), &record);
        if matches!(record.step, Step::Child(_)) && !record.step.is_open() {
            self.outbox.change(owner, &keys::child_end(owner.uid, id), None);
        }
        for mark in &record.history[record.history.len().saturating_sub(fresh)..] {
            match (mark.what, &record.step) {
                (Happening::Started, Step::Call(_)) => self.stats.started += 1,
                (Happening::Reconciled | Happening::NeverHappened, _) => self.notice(run, id, Notice::Reconciled),
                (Happening::Succeeded, Step::Signal(_)) => {
                    self.residency.get_mut(run).into_iter().for_each(|run| run.new_signals.push(id.clone()));
                }
                _ => {}
            }
            let attempts = if let Step::Call(call) = &record.step { call.attempts } else { 0 };
            self.outbox.note(owner, || Subject::Step { id: id.clone(), attempts, what: mark.what });
        }
    }

    pub(super) fn list_as_unknown(&mut self, owner: &Owner, id: &Text, attempts: u32, why: &str) {
        let entry = UnknownCall {
            name: (*owner.name).clone(),
            uid: owner.uid,
            id: id.clone(),
            attempts,
            since: self.wall_time(),
        };
        self.outbox.put(owner, &keys::unknown(owner.uid, id), &entry);
        let message = format!(
            "{why} the call {} of {}, whose outcome is unknown. It stays listed. Look it up under the idempotency key {}",
            id.quoted(),
            owner.name,
            owner.uid.idempotency_key(id)
        );
        self.outbox.log(Level::Warning, message);
    }

    pub(super) fn reschedule(&mut self, id: RunId) -> Result<()> {
        self.decide_after_replay(id)?;
        self.deliver_messages(id)?;
        let now = self.moment.now;
        let Some(run) = self.residency.get_mut(id) else { return Ok(()) };
        match run.stage {
            Stage::Ending(_) if !run.machine.has_open_calls() && !run.machine.has_open_children() => {
                return self.end(id);
            }
            Stage::Halting if run.machine.running_jobs() == 0 => {
                if run.record.state == ActionState::Running {
                    self.set_aside(id)
                } else {
                    drop(self.unload(id))
                }
                return Ok(());
            }
            _ => {}
        }
        if run.machine.wants_worker() && !std::mem::replace(&mut run.in_worker_line, true) {
            self.workers.join_line(id, None);
        }
        for name in run.machine.awaited_limits() {
            if let Some(limit) = self.limits.find(name).filter(|limit| !run.limit_lines.contains(limit)) {
                run.limit_lines.push(limit);
                self.limits.join_line(now, limit, id);
            }
        }
        let timer = run.machine.next_timer();
        self.alarms.move_run(id, std::mem::replace(&mut run.timer, timer), timer);
        if self.outbox.policy.reports_waits {
            let wait = match timer {
                _ if !run.is_idle(now) || run.machine.has_open_children() => LongWait::None,
                _ if run.machine.expects_signal() => LongWait::ForSignal,
                Some(at) if at < now.saturating_add(self.outbox.policy.long_wait) => LongWait::None,
                _ => LongWait::ForTime,
            };
            if std::mem::replace(&mut run.reported_wait, wait) != wait {
                let name = Arc::clone(&run.owner.name);
                self.report_wait(&name, wait);
            }
        }
        self.residency.recount(now, id);
        Ok(())
    }
}
