//! What can go wrong in the engine.

use std::path::PathBuf;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error("The journal in {0} is open in another runtime. Close that one, or use another directory.")]
    Locked(PathBuf),
    #[error("{0} is not a Pawl journal. Use an empty directory, or one that holds a journal.")]
    NotAJournal(PathBuf),
    #[error("The journal in {directory} has format {found}, and this Pawl reads up to {supported}. Upgrade Pawl.")]
    NewerFormat { directory: PathBuf, found: u32, supported: u32 },
    #[error("The journal in {directory} is damaged: {detail}. Restore it from a backup.")]
    Damaged { directory: PathBuf, detail: String },
    #[error("The journal in {directory} cannot be used: {detail}. Mend the cause and open it again.")]
    Io { directory: PathBuf, detail: String },
    #[error("The shared log failed: {0}")]
    SharedLog(String),
    #[error("Malformed data: {0}")]
    Malformed(String),
    #[error("The runtime is closed.")]
    Closed,
    #[error("The runtime was stopped by a simulated crash.")]
    Abandoned,
    #[error("Pawl's engine failed, which is a bug in Pawl: {0}")]
    Internal(String),
}

impl Error {
    pub fn from_panic(payload: &(dyn std::any::Any + Send)) -> Self {
        let text = payload.downcast_ref::<&str>().copied().or(payload.downcast_ref::<String>().map(String::as_str));
        Self::Internal(text.unwrap_or("a panic without a message").to_owned())
    }
}
