//! What every kind of handle keeps between tasks.

use std::ops::{Deref, DerefMut};

use super::context::Timer;
use crate::record::{FailedAttempt, Mark};

#[derive(Default)]
pub(super) struct Progress {
    pub history: Vec<Mark>,
    pub order: u64,
    pub failed_attempts: Vec<FailedAttempt>,
    pub derived: bool,
    /// Marks that no record holds yet.
    pub fresh: usize,
    pub timer: Option<Timer>,
}

static NONE: Progress =
    Progress { history: Vec::new(), order: 0, failed_attempts: Vec::new(), derived: false, fresh: 0, timer: None };

/// Takes no memory before its first change. Most handles of a large gather only wait for a worker.
#[derive(Default)]
pub(super) struct LazyProgress(Option<Box<Progress>>);

impl Deref for LazyProgress {
    type Target = Progress;

    fn deref(&self) -> &Progress {
        self.0.as_deref().unwrap_or(&NONE)
    }
}

impl DerefMut for LazyProgress {
    fn deref_mut(&mut self) -> &mut Progress {
        self.0.get_or_insert_default()
    }
}
