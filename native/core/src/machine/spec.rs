//! What a driver tells the machine about an action's handles and about the jobs that it ran.

use serde::{Deserialize, Serialize};

use crate::{
    options::RequestOptions,
    record::{Retry, Thrown},
    types::{Blob, Millis, Text},
};

/// A handle. Those of one run count from zero, in the order in which they were made.
pub type NodeId = u32;
/// One run of a call or of its reconciler. Later jobs have higher numbers.
pub type JobId = u64;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct NodeSpec {
    pub node: NodeId,
    pub kind: KindSpec,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum KindSpec {
    Call(CallSpec),
    Sleep {
        duration: Millis,
    },
    Signal {
        timeout: Option<Millis>,
    },
    Gather {
        children: Vec<NodeId>,
        limit: u32,
        timeout: Option<Millis>,
    },
    Race {
        entrants: Vec<NodeId>,
    },
    Time,
    Random(Blob),
    Child(Box<ChildSpec>),
    Receive {
        channel: Text,
        timeout: Option<Millis>,
    },
    Publish(Blob),
    /// Its value is one byte, which is 1 if the patch applies.
    Patch {
        retired: bool,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ChildSpec {
    pub action: Text,
    pub input: Blob,
    pub options: RequestOptions,
    /// The handle's value is then the child's request id in UTF-8, as soon as the child exists.
    pub detached: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CallSpec {
    pub reconciler: bool,
    /// The author has said which exceptions are definite refusals. Otherwise only a reconciler can tell.
    pub knows_refusals: bool,
    pub at_most_once: bool,
    /// An unknown outcome stops the action for a person, and is not given to its code.
    pub pause_if_unknown: bool,
    /// Its id was derived from its function and arguments, so it changes if they do.
    pub derived: bool,
    pub timeout: Option<Millis>,
    /// Boxed, because a large gather has very many of these at once.
    pub policy: Option<Box<Policy>>,
    /// What the policy says about a timed-out attempt, asked in advance because no worker is there to ask then.
    pub after_timeout: Option<Retry>,
    pub limit: Option<Text>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Policy {
    pub max_attempts: u32,
    pub initial_delay: Millis,
    pub max_delay: Millis,
    pub multiplier: f64,
    pub jitter: f64,
}

impl Policy {
    /// The delay after `failures` tries. The jitter comes from `seed`, so the machine needs no source of chance.
    pub fn backoff(&self, failures: u32, seed: u64) -> Millis {
        let growth = self.multiplier.powf(f64::from(failures.saturating_sub(1))).min(f64::MAX);
        let full = (self.initial_delay as f64 * growth).min(self.max_delay as f64);
        let mixed = (seed ^ u64::from(failures)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let chance = (mixed >> 11) as f64 / (1u64 << 53) as f64;
        (full * (1.0 - self.jitter * chance)).round() as Millis
    }
}

/// How a job ended.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum JobEnd {
    Value(Blob),
    /// The call threw, or its reconciler said that it had failed.
    Threw {
        thrown: Thrown,
        reply_may_be_lost: bool,
        retry: Retry,
    },
    NeverHappened,
    CannotTell,
    /// It ended in a way that is no outcome, or did not run.
    Abandoned,
}

/// The handle whose failure ended an action.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct FailedHandle {
    pub node: NodeId,
    /// The failure says that the call returned, and its result could not be recorded.
    pub result_was_lost: bool,
}

impl KindSpec {
    pub fn children(&self) -> &[NodeId] {
        match self {
            Self::Gather { children, .. } | Self::Race { entrants: children } => children,
            _ => &[],
        }
    }

    pub fn kind(&self) -> &'static str {
        match self {
            Self::Call(_) => "call",
            Self::Sleep { .. } => "sleep",
            Self::Signal { .. } => "signal",
            Self::Gather { .. } => "timed gather",
            Self::Race { .. } => "race",
            Self::Time => "time",
            Self::Random(_) => "random UUID",
            Self::Child(_) => "child",
            Self::Receive { .. } => "receive",
            Self::Publish(_) => "publication",
            Self::Patch { .. } => "patch",
        }
    }
}
