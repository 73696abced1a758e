//! The rules of a Flink job's shared log: who may write, what was committed, and what may be deleted.
//!
//! Nothing here does I/O or keeps state. A caller sends a task, performs the file operations that come back, and sends
//! the task again with all results so far, until it is done. The task runs from its start each time, and so reads as
//! straight code in the order of its listings and writes.

mod clean_up;
pub mod contents;
mod fence;
mod files;
mod history;
pub mod messages;
pub mod names;
mod seal;
pub mod series;
mod stop;
mod takeover;

use self::{
    files::Files,
    messages::{LogAnswer, LogRequest, LogTask},
    names::SegmentName,
};
pub use self::{
    history::Part,
    stop::{Refusal, Stop},
};
use crate::error::{Error, Result};

/// Leads each marker, floor and seal. Only a seal's is read, so a log has the format of its newest seals.
pub const FORMAT: u32 = 2;

/// Returns what the caller must do next. Fails only for a request that no correct caller sends, or a damaged series.
pub fn answer(request: &LogRequest) -> Result<LogAnswer> {
    match run(request) {
        Ok(answer) => Ok(answer),
        Err(Stop::Perform(operations)) => Ok(LogAnswer::Perform { operations }),
        Err(Stop::Refused(refusal)) => Ok(LogAnswer::Refused { message: refusal.message(&request.log) }),
        Err(Stop::Malformed(detail)) => Err(Error::Malformed(detail)),
    }
}

fn run(LogRequest { log, task, results }: &LogRequest) -> std::result::Result<LogAnswer, Stop> {
    let files = &mut Files::new(results);
    match task {
        LogTask::Find => return Ok(LogAnswer::Found { exists: !fence::known_writers(files)?.is_empty() }),
        LogTask::Inspect { first_group, last_group, restored } => {
            takeover::inspect(files, log, &(*first_group..last_group.saturating_add(1)), restored)?;
        }
        LogTask::Begin { first_group, last_group, nonce, restored } => {
            return fence::begin((!log.is_empty()).then_some(files), *first_group, *last_group, *nonce, restored);
        }
        LogTask::TakeOver { writer, restored } => return takeover::take_over(files, log, writer.parse()?, restored),
        LogTask::Commit { writer, from, to, length, retry, can_append, series } => {
            let segment = SegmentName::single(*from, *to, *length, *retry);
            let series = series::choose(*series, &segment).filter(|_| *can_append);
            return fence::commit(files, writer.parse()?, segment, series);
        }
        LogTask::Split { bytes, from, to } => {
            let segments = series::split(bytes, *from, *to).map_err(Stop::Malformed)?;
            return Ok(LogAnswer::Segments { segments: segments.into_iter().map(Into::into).collect() });
        }
        LogTask::CheckFence { writer } => fence::check(files, writer.parse()?)?,
        LogTask::CleanUp { writer, position, written, first_time } => {
            clean_up::clean_up(files, writer.parse()?, *position, *written, *first_time)?;
        }
    }
    Ok(LogAnswer::Done)
}
