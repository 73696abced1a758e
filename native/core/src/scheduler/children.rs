//! What one request does to another: a parent starts, cancels and terminates its children, and gets their outcomes.
//!
//! Each of these follows from a record that is written first, and is harmless to do twice. After a crash, a parent's
//! replay asks again for what it wanted, and the table of unannounced ends has the rest.

use std::sync::Arc;

use super::{KEPT_ENTRIES, Scheduler, backlog::Need, outbox::Owner, run::Stage};
use crate::{
    error::Result,
    machine::spec::ChildSpec,
    operations::Change,
    protocol::{Reply, RunId, Stop},
    record::{
        ActionRecord, ActionState, AwaitedChildren, Cause, Certainty, ChildEnd, ChildPhase, ChildRecord, ChildStart,
        Errand, Failure, Happening, Outcome, Parent,
    },
    store::keys,
    types::{Name, Text},
};

/// Work for later in the same round, so that a deep family needs no recursion.
pub(super) enum FollowUp {
    Child {
        run: RunId,
        parent: Parent,
        record: ChildRecord,
        spec: Option<Box<ChildSpec>>,
    },
    Ended(Arc<Name>, ActionRecord),
    /// Where no caller can reach a child, its stop is that of the request at the top.
    Stopped {
        parent: Name,
        why: Stop,
    },
}

impl Scheduler {
    pub(super) fn follow_up(&mut self) -> Result<()> {
        while let Some(follow_up) = self.follow_ups.pop_front() {
            match follow_up {
                FollowUp::Child { run, parent, record, spec } => self.tell_child(run, parent, record, spec)?,
                FollowUp::Ended(name, record) => self.announce_end(&name, &record)?,
                FollowUp::Stopped { parent, why } => self.stop_root(parent, why)?,
            }
            self.outbox.end_transition()?;
        }
        self.follow_ups.shrink_to(KEPT_ENTRIES);
        Ok(())
    }

    pub(super) fn recall_unannounced_ends(&mut self) -> Result<()> {
        let records = self.outbox.current()?;
        records.indexed(keys::UNANNOUNCED_ENDS, |name, record| {
            self.follow_ups.push_back(FollowUp::Ended(name.into(), record));
            Ok(())
        })?;
        self.follow_up()
    }

    /// Also finds one that has expired and is still there.
    pub(super) fn record_of(&mut self, name: &Name) -> Result<Option<ActionRecord>> {
        match self.residency.find(name).and_then(|run| self.residency.get(run)) {
            Some(run) => Ok(Some(run.record.clone())),
            None => self.outbox.action(name),
        }
    }

    fn tell_child(&mut self, id: RunId, parent: Parent, step: ChildRecord, spec: Option<Box<ChildSpec>>) -> Result<()> {
        let run = self.residency.get(id).filter(|run| !matches!(run.stage, Stage::Halting));
        let start = run.zip(spec).filter(|_| step.phase == ChildPhase::Running).map(|(run, spec)| {
            let (ChildSpec { input, mut options, .. }, record) = (*spec, &run.record);
            options.inherit(&record.details().headers);
            let held = record.ancestor_keys.iter().chain(&record.details().key).filter(|_| !parent.detached);
            Box::new(ChildStart { input, options, ancestor_keys: held.cloned().collect() })
        });
        if let Some(start) = &start
            && let Some(key) = start.options.key.as_ref().filter(|key| start.ancestor_keys.contains(key))
        {
            let problem = format!(
                "The child {} has the key {}, which this request or one that waits for it holds, so it could never \
                 start. Give it no key, or start it detached",
                parent.step.quoted(),
                key.quoted()
            );
            return self.stop_for_misuse(id, problem.into());
        }
        let mut resumption = 0;
        if self.outbox.is_shared() && matches!(step.phase, ChildPhase::Retrying(_)) {
            let history = self.outbox.current()?.step(parent.uid, &parent.step)?.map(|record| record.history);
            let resumptions = history.iter().flatten().filter(|mark| mark.what == Happening::Resumed);
            resumption = resumptions.enumerate().map(|(count, mark)| mark.at + count as u64).max().unwrap_or(0);
        }
        self.send(&step.name(&parent.name).into(), Errand::Child { parent, step, start, resumption })
    }

    pub(super) fn attend_to_child(
        &mut self,
        name: &Arc<Name>,
        parent: Parent,
        step: ChildRecord,
        start: Option<Box<ChildStart>>,
        resumption: u64,
    ) -> Result<()> {
        let started = Outcome::Value(step.request.as_bytes().into());
        let outcome = match (self.record_of(name)?, step.phase) {
            (None, ChildPhase::Running) => {
                // The outcome of one that has been purged is on its way to the parent.
                let is_purged = self.outbox.is_shared() && self.was_purged(name)?;
                let Some(start) = start.filter(|_| !is_purged) else { return Ok(()) };
                self.start_child(&parent, name, *start)?;
                step.detached.then_some(started)
            }
            (None, ChildPhase::Stopping(cause)) => Some(Outcome::failure(cause, Certainty::NotStarted)),
            (None, ChildPhase::Retrying(outcome) | ChildPhase::Done(outcome)) => Some(outcome),
            (Some(_), _) if step.detached => Some(started),
            // It has failed again, and its parent had not heard of that when it asked once more.
            (Some(child), ChildPhase::Retrying(_))
                if resumption != 0 && child.resumed_for == resumption && child.end().is_some() =>
            {
                child.end().map(|end| end.outcome.clone())
            }
            // One that has expired stays failed.
            (Some(child), ChildPhase::Retrying(failure)) if child.is_held() => {
                let is_resumed = self.apply(name, Change::Resume)? == Reply::Done;
                if resumption != 0 {
                    self.note_resumption(name, resumption)?;
                }
                (!is_resumed).then_some(failure)
            }
            (Some(ActionRecord { state: ActionState::Ended(end), .. }), _) => Some(end.outcome),
            (Some(_), phase) => {
                if matches!(phase, ChildPhase::Stopping(_)) {
                    self.apply(name, Change::Cancel)?;
                }
                self.take_up_child(name).map(|()| None)?
            }
        };
        outcome.map_or(Ok(()), |outcome| self.tell_parent(&parent, outcome))
    }

    fn note_resumption(&mut self, name: &Arc<Name>, resumption: u64) -> Result<()> {
        if let Some(run) = self.residency.find(name) {
            self.change_record(run, |record| record.resumed_for = resumption);
        } else if let Some(old) = self.outbox.action(name)? {
            self.outbox.put_action(name, Some(&old), &ActionRecord { resumed_for: resumption, ..old.clone() });
            self.outbox.mark_unwritten(name);
        }
        Ok(())
    }

    fn start_child(&mut self, parent: &Parent, name: &Arc<Name>, start: ChildStart) -> Result<()> {
        let ChildStart { input, options, ancestor_keys } = start;
        let new = ActionRecord { ancestor_keys, ..self.new_record(parent.shard, true, &options) }
            .with_details(|details| details.parent = Some(parent.clone()));
        let link = keys::child(parent.origin, new.uid);
        self.accept(name, new, input, &options)?;
        if self.outbox.policy.has_callers && !parent.detached {
            let owner = Owner { name: Arc::new(parent.name.clone()), uid: parent.uid, shard: parent.shard };
            self.outbox.put(&owner, &link, &**name);
        }
        Ok(())
    }

    /// Where no index finds a child, it goes on when its parent does.
    fn take_up_child(&mut self, name: &Arc<Name>) -> Result<()> {
        if self.outbox.policy.keeps_indexes {
            return Ok(());
        }
        let Some(record) = self.record_of(name)?.filter(|record| record.end().is_none()) else { return Ok(()) };
        if self.residency.find(name).is_none() {
            self.queue(name, &record, Need::Urgent);
        } else if record.is_held() || record.details().has_children {
            // It is in memory, so no replay of its own will take up what has stopped.
            for (member, record) in self.outbox.current()?.family(Name::clone(name), record)? {
                if matches!(record.state, ActionState::Stopped { .. }) {
                    self.apply(&member.into(), Change::Resume)?;
                }
            }
        }
        Ok(())
    }

    fn announce_end(&mut self, name: &Arc<Name>, record: &ActionRecord) -> Result<()> {
        // It may have been resumed since.
        if let Some(end) =
            self.record_of(name)?.as_ref().filter(|now| now.uid == record.uid).and_then(ActionRecord::end)
        {
            if let Some(parent) = record.attached_to() {
                self.tell_parent(parent, end.outcome.clone())?;
            }
            if let Outcome::Failure(Failure { cause: Cause::Terminated(reason), .. }) = &end.outcome {
                for child in self.outbox.current()?.children(record)? {
                    if !child.detached && !matches!(child.phase, ChildPhase::Done(_)) {
                        let change = Change::Terminate { reason: reason.clone() };
                        self.send(&child.name(name).into(), Errand::Apply { change, by: None })?;
                    }
                }
            }
            self.leave_line(name, record)?;
        }
        self.outbox.change_locally(&keys::unannounced_end(record.uid), None);
        Ok(())
    }

    fn tell_parent(&mut self, parent: &Parent, outcome: Outcome) -> Result<()> {
        self.send(&parent.name.clone().into(), Errand::ChildEnded { parent: parent.clone(), outcome })
    }

    pub(super) fn hear_of_child(&mut self, name: &Arc<Name>, parent: &Parent, outcome: Outcome) -> Result<()> {
        let Parent { uid, step, .. } = parent;
        let mut end = ChildEnd { at: self.deadlines.to_stored(self.moment.now), outcome };
        let loaded = self.residency.find(name);
        if let Some(id) = loaded {
            let mut recorded = false;
            self.step(id, |run, now| {
                recorded = run.owner.uid != *uid || run.machine.child_ended(now, step, end.clone())
            })?;
            if recorded {
                return Ok(());
            }
        }
        let records = self.outbox.current()?;
        if !records.step(*uid, step)?.is_some_and(|record| record.step.is_open()) {
            return Ok(());
        }
        let awaited: AwaitedChildren = records.get(&keys::awaited_children(*uid))?.unwrap_or_default();
        // Later than the one before, so that children keep their order within a millisecond and when the clock steps.
        end.at = end.at.max(awaited.last_end + 1);
        let owner = Owner { name: Arc::clone(name), uid: *uid, shard: parent.shard };
        self.outbox.put(&owner, &keys::child_end(*uid, step), &end);
        let left = AwaitedChildren { count: awaited.count.saturating_sub(1), last_end: end.at };
        self.outbox.put(&owner, &keys::awaited_children(*uid), &left);
        self.outbox.mark_unwritten(name);
        if left.count == 0 { self.wake(name) } else { Ok(()) }
    }

    /// Returns a request, and then each one that waits for the one before.
    pub(super) fn lineage(&mut self, name: &Name) -> Result<Vec<(Name, ActionRecord)>> {
        let (mut lineage, mut next) = (Vec::new(), Some(name.clone()));
        while let Some(name) = next.take()
            && let Some(record) = self.record_of(&name)?
        {
            next = record.attached_to().map(|parent| parent.name.clone());
            lineage.push((name, record));
        }
        Ok(lineage)
    }

    fn stop_root(&mut self, parent: Name, why: Stop) -> Result<()> {
        let Some((name, record)) = self.lineage(&parent)?.pop() else { return Ok(()) };
        let (Stop::Paused { message } | Stop::Misuse { message, .. }) = why.clone() else { return Ok(()) };
        if record.end().is_some() || record.is_held() || self.watchers.of(&name).is_empty() {
            return Ok(());
        }
        let name = Arc::new(name);
        if self.residency.find(&name).is_none() {
            self.load(&name, &record)?;
        }
        let Some(id) = self.residency.find(&name) else { return Ok(()) };
        self.stop(id, why, message);
        self.reschedule(id)
    }

    /// Returns the stopped descendant that has this call, for a request that lacks it.
    pub(super) fn child_with_call(&mut self, name: &Name, record: ActionRecord, call: &Text) -> Result<Option<Name>> {
        let records = self.outbox.current()?;
        for (index, (member, record)) in records.family(name.clone(), record)?.into_iter().enumerate() {
            if (index == 0 || matches!(record.state, ActionState::Stopped { .. }))
                && records.step(record.uid, call)?.is_some()
            {
                return Ok((index > 0).then_some(member));
            }
        }
        Ok(None)
    }
}
