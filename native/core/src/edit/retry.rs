//! Reopens a failed action, as resuming it in a runtime does.

use super::{Draft, Effect, Plan, Planned, Refusal};
use crate::{
    journal::keys,
    record::{self, ActionState, Deed, End, Happening, Outcome, Step, StepRecord},
};

impl Draft<'_> {
    pub(super) fn retry(mut self) -> Planned<Plan> {
        let action = self.action()?;
        let ActionState::Ended(End { outcome: Outcome::Failure(_), failed_call, .. }) = &action.state else {
            return Err(Refusal::NotFailed);
        };
        let mut effect = Effect::Replays;
        if let Some(id) = failed_call
            && let Some(StepRecord { step: Step::Call(mut call), mut history }) = self.journal.step(action.uid, id)?
        {
            effect = Effect::Retries { in_doubt: call.is_unknown(None) };
            call.reopen();
            record::mark(&mut history, self.request.at, Happening::Resumed);
            self.put(&keys::step(action.uid, id), &StepRecord { step: Step::Call(call), history });
            self.delete(&keys::unknown(action.uid, id));
        }
        self.resume(&action);
        self.finish(action.uid, Deed::Retried { call: failed_call.clone() }, effect)
    }
}
