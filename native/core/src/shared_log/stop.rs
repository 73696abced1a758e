//! Why a task stops before its end.

use super::{FORMAT, messages::FileOperation};

#[derive(Debug)]
pub enum Stop {
    /// It goes on once it has the results of these.
    Perform(Vec<FileOperation>),
    Refused(Refusal),
    /// The caller has sent nonsense.
    Malformed(String),
}

#[derive(Debug)]
pub enum Refusal {
    Fenced,
    MarkerNotListed,
    Missing,
    /// Clean-up has passed the restored state or, if there is none, the log's start.
    OutOfReach {
        restored: bool,
    },
    Damaged(String),
    NewerFormat(u32),
}

impl From<Refusal> for Stop {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

const NO_EXPIRY: &str = "A lifecycle rule of the bucket must leave this directory out: Pawl needs some files for good.";

impl Refusal {
    pub(super) fn unreadable(path: &str, reason: &str) -> Self {
        Self::Damaged(format!("the file {path} cannot be read: {reason}"))
    }

    /// Says what happened, and what the job's owner can do.
    pub fn message(&self, log: &str) -> String {
        match self {
            Self::Fenced => format!(
                "A newer subtask has taken over the shared log {log}, so this one stops. If two jobs were started from \
                 one savepoint, give one of them its own pawl.journal-id."
            ),
            Self::MarkerNotListed => format!(
                "The shared log {log} does not list the marker that this subtask wrote. If it was deleted, a \
                 restart writes a new one. {NO_EXPIRY} If the store does not list new files at once, set pawl.log.dir \
                 to one that does."
            ),
            Self::Missing => format!(
                "The shared log {log} is missing, so the calls made since the restored checkpoint are not known. Put \
                 it where every TaskManager sees it; or, to accept that they run again, set pawl.journal-id to a new \
                 value. {NO_EXPIRY}"
            ),
            Self::OutOfReach { restored } => format!(
                "The shared log {log} no longer reaches back to {}, so calls that were made since are not known. \
                 Restore that job's latest checkpoint; or, to accept that they run again, set pawl.journal-id to a new \
                 value.",
                if *restored { "the restored state" } else { "the start of the job that wrote it" }
            ),
            Self::Damaged(detail) => format!(
                "The shared log {log} is damaged: {detail}. Restore the file; or, to accept that the calls since the \
                 restored state run again, set pawl.journal-id to a new value. {NO_EXPIRY}"
            ),
            Self::NewerFormat(format) => {
                format!("The shared log {log} has format {format}, and this Pawl reads up to {FORMAT}. Upgrade Pawl.")
            }
        }
    }
}
