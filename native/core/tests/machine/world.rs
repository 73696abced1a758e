//! The outside world: a service that does not deduplicate, and what it has seen of each call.

use std::collections::HashMap;

use pawl_core::{
    machine::{
        Job,
        spec::{CallSpec, JobEnd, NodeId},
    },
    record::{Cause, Certainty, Failure, Outcome, Retry, Thrown},
    types::Blob,
};

use crate::simulation::{Dice, RULES};

#[derive(Default)]
struct Account {
    key: Option<u128>,
    /// The numbers of the attempts that began.
    attempts: Vec<u32>,
    /// The attempt that each run of the reconciler asked about.
    asks: Vec<u32>,
    effects: Vec<Blob>,
    /// Attempts up to this one were declared never to have happened, and are refused.
    fence: u32,
}

#[derive(Default)]
pub struct World {
    accounts: HashMap<NodeId, Account>,
}

impl World {
    pub fn begin(&mut self, job: &Job, spec: &CallSpec) {
        let shared = |(node, other): (&NodeId, &Account)| *node != job.node && other.key == Some(job.idempotency_key);
        assert!(!self.accounts.iter().any(shared), "two calls share a key");
        let account = self.accounts.entry(job.node).or_default();
        assert_eq!(*account.key.get_or_insert(job.idempotency_key), job.idempotency_key, "the key changed");
        if job.reconcile {
            assert!(spec.reconciler && job.attempt > 0, "{job:?} has nothing to reconcile");
            account.asks.push(job.attempt);
            let asks = account.asks.iter().filter(|&&attempt| attempt == job.attempt).count();
            assert!(asks <= RULES.reconciler_policy.max_attempts as usize, "{job:?} is over the reconciler's budget");
            return;
        }
        assert!(account.attempts.last() < Some(&job.attempt), "{job:?} repeats an attempt's number");
        account.attempts.push(job.attempt);
        let budget = match &spec.policy {
            _ if spec.at_most_once => 1,
            Some(policy) => policy.max_attempts,
            None => RULES.max_attempts_after_crashes,
        };
        assert!(job.attempt <= budget, "{job:?} is over its budget of {budget}");
    }

    /// Lets a job reach the service, also one that has been interrupted or whose process is dead.
    pub fn serve(&mut self, job: &Job, spec: &CallSpec, dice: &mut Dice) -> JobEnd {
        let account = self.accounts.get_mut(&job.node).expect("the job has begun");
        let retry = if spec.policy.is_some() {
            [Retry::AfterBackoff, Retry::After(7), Retry::Never][dice.roll(3)]
        } else {
            Retry::Never
        };
        let threw = |reply_may_be_lost| {
            let thrown = Thrown { summary: "thrown".into(), detail: job.id.to_le_bytes()[..].into() };
            JobEnd::Threw { thrown, reply_may_be_lost, retry }
        };
        let luck = dice.roll(10);
        if job.reconcile {
            if luck >= 6 {
                return JobEnd::CannotTell;
            }
            account.fence = account.fence.max(job.attempt);
            return match account.effects.last() {
                Some(value) => JobEnd::Value(value.clone()),
                None if luck == 5 => threw(false),
                None => JobEnd::NeverHappened,
            };
        }
        match luck {
            _ if job.attempt <= account.fence => threw(false),
            4 | 5 => threw(false),
            6 => threw(true),
            _ => {
                let value = Blob::from(&job.id.to_le_bytes()[..]);
                account.effects.push(value.clone());
                let once = spec.reconciler || spec.at_most_once;
                assert!(!once || account.effects.len() == 1, "{job:?} repeated an effect");
                match luck {
                    7 | 8 => threw(true),
                    9 => JobEnd::Abandoned,
                    _ => JobEnd::Value(value),
                }
            }
        }
    }

    /// What a person finds out about a call. They see to it that no attempt lands later.
    pub fn look_up(&mut self, node: NodeId) -> Outcome {
        let account = self.accounts.entry(node).or_default();
        account.fence = u32::MAX;
        let cause = Cause::Thrown(Thrown { summary: "not found".into(), detail: Blob::default() });
        let failure = Outcome::Failure(Failure { cause, certainty: Certainty::Known });
        account.effects.last().cloned().map_or(failure, Outcome::Value)
    }

    /// Checks that a recorded outcome is true of the world, once every straggler has landed.
    pub fn confirm(&mut self, node: NodeId, spec: &CallSpec, outcome: &Outcome) {
        let account = self.accounts.entry(node).or_default();
        match outcome {
            Outcome::Value(value) => assert!(account.effects.contains(value), "call {node} has a made-up value"),
            Outcome::Failure(Failure { certainty: Certainty::NotStarted, .. }) => {
                assert!(account.attempts.is_empty(), "call {node} started, but says that it did not");
            }
            // Without a reconciler, what a call threw is its author's word on the matter.
            Outcome::Failure(Failure { certainty: Certainty::Known, cause }) if !spec.reconciler => {
                let explained = matches!(cause, Cause::Thrown(_)) || spec.policy.is_some();
                assert!(explained, "call {node} was cut off, but claims to know its outcome");
            }
            Outcome::Failure(Failure { certainty: Certainty::Known, .. }) => {
                assert!(account.effects.is_empty(), "call {node} had its effect, but is known to have failed");
            }
            Outcome::Failure(Failure { certainty: Certainty::Unknown, .. }) => {}
        }
    }
}
