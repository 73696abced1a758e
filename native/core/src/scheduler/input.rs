//! What a scheduler gets from the runtime around it.

use crate::{
    error::Result,
    machine::spec::JobId,
    protocol::{Command, Note},
    store::shared::News,
    types::{Millis, Uid},
};

/// What the scheduler must ask of the world around it.
pub trait Environment: Send {
    fn new_uid(&mut self) -> Uid;

    /// Tells whether the process has begun to exit. Asked before each failure of a call or an action is recorded.
    fn is_exiting(&self) -> bool;

    /// Tells whether the driver's memory is filling up. Asked only while loaded actions may be the cause.
    fn memory_is_short(&self) -> bool;

    /// An error keeps the write from happening. In a simulation, `notes` says what it records.
    fn before_write(&mut self, notes: &[Note]) -> Result<()>;

    fn after_write(&mut self, notes: &[Note]) -> Result<()>;
}

pub enum Input {
    Command(Command),
    /// A job with a timeout has begun.
    Began {
        job: JobId,
    },
    /// A job goes on without its worker.
    LeftWorker {
        job: JobId,
    },
    /// What [`Output::erase`](super::Output::erase) asked for has ended.
    Erased {
        complete: bool,
    },
    /// From a database that nodes share.
    News(Box<News>),
}

/// The circumstances of one round.
#[derive(Clone, Copy, Debug, Default)]
pub struct Moment {
    /// On a clock that never steps.
    pub now: Millis,
    /// How far the wall clock is ahead of that.
    pub skew: i64,
    /// Large events are waiting for the driver, so no more should be brought about.
    pub driver_is_behind: bool,
}
