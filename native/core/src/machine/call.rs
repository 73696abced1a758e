//! The life of one call: attempts, doubt, reconciliation and retries.

use std::sync::Arc;

use super::{
    Effect, Job,
    context::{Scope, Task},
    lazy::{Initial, Lazy},
    spec::{CallSpec, JobEnd, JobId, Policy},
};
use crate::{
    record::{CallPhase, CallRecord, Cause, Certainty, Doubt, Failure, Happening, Mark, Outcome, Retry, Step},
    types::Millis,
};

pub(super) struct Call {
    spec: Arc<CallSpec>,
    record: Lazy<CallRecord>,
    work: Work,
    /// It has lost a race.
    lost: bool,
}

/// What this process is doing about the call; the record says what the journal knows.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Work {
    /// Not yet awaited, or waiting for its timer.
    Idle,
    Queued,
    Running(JobId),
    /// Its job ended without an outcome, or it has paused the action. It is left for the next run.
    Abandoned,
}

impl Initial for CallRecord {
    const INITIAL: &Self =
        &Self { attempts: 0, forgiven: 0, earlier: Certainty::NotStarted, phase: CallPhase::Ready { at: 0 } };
}

impl Call {
    pub fn new(spec: Arc<CallSpec>) -> Self {
        Self { spec, record: Lazy::default(), work: Work::Idle, lost: false }
    }

    /// Whatever allowed a further attempt (other code, an earlier release, a person who resumed the action), the call
    /// gets it only if today's code would allow it too.
    pub fn recorded(spec: Arc<CallSpec>, mut record: CallRecord, history: &[Mark]) -> Self {
        if let CallPhase::Ready { at } = record.phase
            && record.attempts > 0
        {
            let refused = spec.knows_refusals && record.earlier != Certainty::Unknown;
            if spec.at_most_once || spec.reconciler && !refused && !last_attempt_was_settled(history) {
                record.phase = CallPhase::InDoubt(Doubt { ask_at: at, ..Doubt::after_crash() });
            }
        }
        Self { spec, record: record.into(), work: Work::Idle, lost: false }
    }

    pub fn running_job(&self) -> Option<JobId> {
        match self.work {
            Work::Running(job) => Some(job),
            _ => None,
        }
    }

    pub fn attempts(&self) -> u32 {
        self.record.attempts
    }

    pub fn is_new_and_derived(&self) -> bool {
        self.spec.derived && self.record.attempts == 0
    }

    pub fn is_queued(&self) -> bool {
        self.work == Work::Queued
    }

    pub fn is_done(&self) -> bool {
        matches!(self.record.phase, CallPhase::Done(_))
    }

    pub fn is_unsettled(&self, boot: u64) -> bool {
        self.record.is_unsettled(Some(boot))
    }

    /// An at-most-once call can only be reconciled again.
    pub fn may_be_resumed(&self) -> bool {
        !self.spec.at_most_once || self.record.is_unknown(None)
    }

    pub fn handle(&mut self, task: Task, scope: &mut Scope) -> Option<Outcome> {
        if matches!(task, Task::Drop) {
            self.interrupt(scope);
            self.work = Work::Abandoned;
            return None;
        }
        if let CallPhase::Done(outcome) = &self.record.phase {
            scope.context.effects.push(Effect::Replayed(scope.id.clone()));
            return Some(outcome.clone());
        }
        if self.work == Work::Idle && matches!(self.record.phase, CallPhase::Started { .. }) {
            self.cut_off(scope);
        }
        self.lost |= matches!(task, Task::Lose);
        match (task, self.work) {
            (Task::Activate | Task::Timer, Work::Idle) => self.proceed(scope),
            (Task::Abort(cause), _) => self.abort(cause, scope),
            (Task::Lose, _) => self.abort(Cause::Cancel, scope),
            (Task::Grant(job), Work::Queued) => self.launch(job, scope),
            (Task::Began(job), Work::Running(current)) if job == current => {
                scope.set_timer(self.spec.timeout.map(|timeout| scope.after(timeout)));
            }
            (Task::Timer, Work::Running(_)) => self.time_out(scope),
            (Task::Ended(job, end), Work::Running(current)) if job == current => self.end(end, scope),
            _ => {}
        }
        match &self.record.phase {
            CallPhase::Done(outcome) => Some(outcome.clone()),
            _ => None,
        }
    }

    /// Takes the next step from what the record says.
    fn proceed(&mut self, scope: &mut Scope) {
        let due = match &self.record.phase {
            CallPhase::Ready { at } => *at,
            CallPhase::InDoubt(doubt) if !self.spec.reconciler => {
                return self.retry_or_fail(doubt.cause.clone(), doubt.retry, Certainty::Unknown, scope);
            }
            CallPhase::InDoubt(doubt) if doubt.asks >= scope.context.rules.reconciler_policy.max_attempts => {
                return self.fail(doubt.cause.clone(), Certainty::Unknown, scope);
            }
            CallPhase::InDoubt(doubt) => doubt.ask_at,
            CallPhase::Started { .. } | CallPhase::Done(_) => return,
        };
        if scope.is_held(self.is_new_and_derived()) {
            return;
        }
        if due > scope.now() {
            scope.set_timer(Some(due));
        } else {
            self.set_work(Work::Queued, scope);
        }
    }

    /// A reconciler gets a durable record too: its verdict can have an effect, and crashes in it must be bounded.
    fn launch(&mut self, id: JobId, scope: &mut Scope) {
        let reconcile = if let CallPhase::InDoubt(doubt) = &mut self.record.phase {
            doubt.asks += 1;
            scope.mark(Happening::Asked);
            true
        } else {
            self.record.attempts = self.record.attempts.saturating_add(1);
            self.record.phase = CallPhase::Started { boot: scope.context.rules.boot };
            scope.mark(Happening::Started);
            false
        };
        self.set_work(Work::Running(id), scope);
        self.write(scope);
        let idempotency_key = scope.context.uid.idempotency_key(scope.id).as_u128();
        let (attempt, timed) = (self.record.attempts, self.spec.timeout.is_some() || self.spec.limit.is_some());
        let job = Job { id, node: scope.node, reconcile, attempt, idempotency_key, timed };
        scope.context.effects.push(Effect::Launch(job));
    }

    fn end(&mut self, end: JobEnd, scope: &mut Scope) {
        self.set_work(Work::Idle, scope);
        let doubt = match &self.record.phase {
            CallPhase::InDoubt(doubt) => Some(doubt.clone()),
            _ => None,
        };
        match (end, doubt) {
            (JobEnd::Value(value), doubt) => {
                if doubt.is_some() {
                    scope.mark(Happening::Reconciled);
                }
                scope.mark(Happening::Succeeded);
                self.record.phase = CallPhase::Done(Outcome::Value(value));
                self.write(scope);
            }
            // A lost reply says nothing about this attempt, nor about an earlier one that is in doubt.
            (JobEnd::Threw { thrown, reply_may_be_lost: true, retry }, None)
                if self.spec.reconciler
                    || self.record.earlier == Certainty::Unknown
                    || self.spec.at_most_once && self.spec.pause_if_unknown =>
            {
                self.doubt(Cause::Thrown(thrown), retry, scope);
            }
            (JobEnd::Threw { thrown, retry, .. }, None) => {
                let cause = Cause::Thrown(thrown);
                scope.mark(Happening::Failed);
                scope.attempt_failed(self.record.attempts, &cause);
                self.retry_or_fail(cause, retry, Certainty::Known, scope);
            }
            (JobEnd::Threw { thrown, retry, .. }, Some(doubt)) => {
                scope.mark(Happening::Reconciled);
                scope.mark(Happening::Failed);
                let aborted = matches!(doubt.cause, Cause::Cancel | Cause::Timeout) && doubt.retry == Retry::Never;
                self.retry_or_fail(
                    Cause::Thrown(thrown),
                    if aborted { Retry::Never } else { retry },
                    Certainty::Known,
                    scope,
                );
            }
            (JobEnd::NeverHappened, Some(doubt)) => {
                scope.mark(Happening::NeverHappened);
                self.retry_or_fail(doubt.cause, doubt.retry, Certainty::Known, scope);
            }
            (JobEnd::CannotTell, Some(_)) => self.ask_later(scope),
            (JobEnd::Abandoned, Some(_)) => self.work = Work::Abandoned,
            (JobEnd::Abandoned | JobEnd::NeverHappened | JobEnd::CannotTell, None) => {
                self.work = Work::Abandoned;
                self.cut_off(scope);
                self.write(scope);
            }
        }
    }

    fn cut_off(&mut self, scope: &mut Scope) {
        scope.mark(Happening::Crashed);
        scope.attempt_failed(self.record.attempts, &Cause::Crash);
        self.record.phase = CallPhase::InDoubt(Doubt::after_crash());
    }

    fn time_out(&mut self, scope: &mut Scope) {
        self.interrupt(scope);
        if matches!(self.record.phase, CallPhase::InDoubt(_)) {
            self.ask_later(scope);
        } else {
            self.doubt(Cause::Timeout, self.spec.after_timeout.unwrap_or(Retry::Never), scope);
        }
    }

    fn abort(&mut self, cause: Cause, scope: &mut Scope) {
        match &mut self.record.phase {
            _ if self.work == Work::Abandoned => {}
            CallPhase::Ready { .. } => {
                self.set_work(Work::Idle, scope);
                scope.mark(cause.happening());
                self.fail(cause, self.record.earlier, scope);
            }
            CallPhase::Started { .. } => {
                self.interrupt(scope);
                self.doubt(cause, Retry::Never, scope);
            }
            // The reconciler goes on: the call may not be given up before it has been asked.
            CallPhase::InDoubt(doubt) => {
                if doubt.retry != Retry::Never || matches!(doubt.cause, Cause::Thrown(_)) {
                    scope.mark(cause.happening());
                    (doubt.cause, doubt.retry) = (cause, Retry::Never);
                    self.write(scope);
                }
                if self.work == Work::Idle {
                    self.proceed(scope);
                }
            }
            CallPhase::Done(_) => {}
        }
    }

    fn doubt(&mut self, cause: Cause, retry: Retry, scope: &mut Scope) {
        scope.mark(cause.happening());
        scope.attempt_failed(self.record.attempts, &cause);
        self.record.phase = CallPhase::InDoubt(Doubt { cause, retry, asks: 0, ask_at: 0 });
        if self.spec.reconciler {
            self.write(scope);
        }
        self.proceed(scope);
    }

    fn ask_later(&mut self, scope: &mut Scope) {
        if let CallPhase::InDoubt(doubt) = &mut self.record.phase {
            doubt.ask_at = backoff_end(&scope.context.rules.reconciler_policy, doubt.asks, scope);
        }
        scope.mark(Happening::CouldNotTell);
        self.write(scope);
        self.proceed(scope);
    }

    fn retry_or_fail(&mut self, cause: Cause, retry: Retry, certainty: Certainty, scope: &mut Scope) {
        let used = self.record.attempts.saturating_sub(self.record.forgiven);
        let allowed = match &self.spec.policy {
            _ if self.spec.at_most_once => 0,
            Some(policy) => policy.max_attempts,
            None => scope.context.rules.max_attempts_after_crashes,
        };
        let at = match (retry, &self.spec.policy) {
            _ if used >= allowed => None,
            (Retry::After(delay), _) => Some(scope.after(delay)),
            (Retry::AfterBackoff, Some(policy)) => Some(backoff_end(policy, used, scope)),
            (Retry::AfterBackoff, None) | (Retry::Never, _) => None,
        };
        // Only an answer ends a doubt, and a failure that is worth retrying is no answer.
        let still_in_doubt =
            self.record.earlier == Certainty::Unknown && retry != Retry::Never && !self.spec.reconciler;
        let certainty = if still_in_doubt { Certainty::Unknown } else { certainty };
        let Some(at) = at else { return self.fail(cause, certainty, scope) };
        self.record.earlier = certainty;
        self.record.phase = CallPhase::Ready { at };
        self.write(scope);
        self.proceed(scope);
    }

    fn fail(&mut self, cause: Cause, certainty: Certainty, scope: &mut Scope) {
        if certainty == Certainty::Unknown {
            // An action that cancelled the call has said that it goes on without it.
            if self.spec.pause_if_unknown && cause != Cause::Cancel {
                return self.pause(cause, scope);
            }
            scope.mark(Happening::GaveUp);
            // Nobody need look into a race's loser that its author lets run twice.
            let listed = !self.lost || self.spec.reconciler || self.spec.at_most_once || self.spec.pause_if_unknown;
            scope.context.effects.push(Effect::GaveUp { id: scope.id.clone(), attempts: self.record.attempts, listed });
        }
        self.record.phase = CallPhase::Done(Outcome::Failure(Failure { cause, certainty }));
        self.write(scope);
    }

    /// The call stays in doubt, so the next run asks its reconciler afresh, or pauses again.
    fn pause(&mut self, cause: Cause, scope: &mut Scope) {
        let retry = match &self.record.phase {
            CallPhase::InDoubt(doubt) if self.spec.reconciler => doubt.retry,
            _ => Retry::Never,
        };
        scope.context.effects.push(Effect::Pause { id: scope.id.clone(), cause: cause.clone() });
        self.record.phase = CallPhase::InDoubt(Doubt { cause, retry, asks: 0, ask_at: 0 });
        self.set_work(Work::Abandoned, scope);
        if scope.progress.history.last().is_none_or(|mark| mark.what != Happening::Paused) {
            scope.mark(Happening::Paused);
        }
        self.write(scope);
    }

    fn interrupt(&mut self, scope: &mut Scope) {
        if let Work::Running(job) = self.work {
            scope.context.effects.push(Effect::Interrupt { node: scope.node, job });
        }
        self.set_work(Work::Idle, scope);
    }

    fn set_work(&mut self, work: Work, scope: &mut Scope) {
        scope.set_timer(None);
        match std::mem::replace(&mut self.work, work) {
            Work::Queued => scope.context.leave_line(self.spec.limit.as_ref()),
            Work::Running(_) => scope.context.running_jobs -= 1,
            Work::Idle | Work::Abandoned => {}
        }
        match work {
            Work::Queued => scope.context.join_line(self.spec.limit.as_ref(), scope.node),
            Work::Running(_) => scope.context.running_jobs += 1,
            Work::Idle | Work::Abandoned => {}
        }
    }

    fn write(&self, scope: &mut Scope) {
        scope.record(Step::Call(CallRecord::clone(&self.record)));
    }
}

/// Tells whether a reconciler or a person has said what became of it.
fn last_attempt_was_settled(history: &[Mark]) -> bool {
    let mut since = history.iter().rev().map(|mark| mark.what).take_while(|&what| what != Happening::Started);
    since.any(|what| matches!(what, Happening::NeverHappened | Happening::Reconciled | Happening::Resolved))
}

fn backoff_end(policy: &Policy, failures: u32, scope: &Scope) -> Millis {
    let (seed, _) = scope.context.uid.idempotency_key(scope.id).as_u64_pair();
    scope.after(policy.backoff(failures, seed))
}
