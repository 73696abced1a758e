//! What the caller and the shared log's rules say to each other. Paths are relative to the log's directory.

use serde::{Deserialize, Serialize};

use crate::types::Blob;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LogRequest {
    /// Where the log is, as messages and cuts name it. Empty if it is switched off, when `Begin` is the only task.
    pub log: String,
    pub task: LogTask,
    /// One for each operation that this task has asked for so far, in order.
    pub results: Vec<FileResult>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum LogTask {
    /// Tells whether a writer has ever begun here.
    Find,
    /// Refuses and imports as a take-over would, but writes nothing.
    Inspect { first_group: u32, last_group: u32, restored: Vec<LogCut> },
    /// Names a new writer and writes its marker, after which no older owner of its key groups starts a call.
    Begin { first_group: u32, last_group: u32, nonce: u64, restored: Vec<LogCut> },
    /// Imports what was logged after the restored snapshot, and seals it.
    TakeOver { writer: String, restored: Vec<LogCut> },
    /// Writes a segment of `length` bytes. Its calls may start once this is done. `retry` counts the failed tries.
    /// `series` is what the last commit gave, unless a clean-up has begun since.
    Commit { writer: String, from: u64, to: u64, length: u64, retry: u32, can_append: bool, series: Option<Series> },
    /// Is refused if the writer may no longer write.
    CheckFence { writer: String },
    /// Every retained checkpoint was taken by this writer, at or after `position`.
    /// `written` is the end of the last commit that has begun.
    CleanUp { writer: String, position: u64, written: u64, first_time: bool },
    /// Gives the segments in the bytes of a series that is imported.
    Split { bytes: Blob, from: u64, to: u64 },
}

/// A file that can take further commits. It has `length` bytes so far.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Series {
    pub from: u64,
    pub to: u64,
    pub length: u64,
}

/// What one subtask's snapshot says about the log. Snapshots store it, so a change needs a new savepoint format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LogCut {
    /// Empty if the log was switched off.
    pub log: String,
    pub writer: String,
    /// The snapshot holds the writer's mutations before this one.
    pub position: u64,
    /// A savepoint may be restored where its log is not. A checkpoint without its log is a mistake.
    pub savepoint: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum LogAnswer {
    /// Perform these one after the other, and ask again. If one fails, so does the task.
    Perform {
        operations: Vec<FileOperation>,
    },
    Refused {
        message: String,
    },
    Found {
        exists: bool,
    },
    /// The epoch is above that of every earlier owner of the writer's key groups.
    Begun {
        writer: String,
        epoch: u64,
        created_log: bool,
    },
    TakenOver {
        unfinished_segments: Vec<String>,
    },
    Committed {
        series: Option<Series>,
    },
    Segments {
        segments: Vec<Blob>,
    },
    Done,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum FileOperation {
    /// Gives `Names`, which are none for a directory that is not there.
    ListDirectory { directory: String },
    /// Gives `Bytes`.
    Read { path: String },
    /// Gives `Length`: how many bytes a reader of the file gets.
    Measure { path: String },
    /// Creates the file and makes it durable.
    Write { path: String, bytes: Blob },
    /// As `Write`, with the commit's bytes, which the caller has kept.
    WriteSegment { path: String },
    /// Writes `header` and then the commit's bytes at `offset`, and makes them durable. Only offset 0 creates the file.
    AppendSegment { path: String, offset: u64, header: Blob },
    /// Makes a file durable that another writer has written.
    Sync { path: String },
    /// What is not there counts as deleted.
    Delete { path: String, recursive: bool },
    /// Reads the segments and applies them in this order. Gives `Undecodable` for the first that is.
    Import { segments: Vec<SegmentImport> },
}

/// Stands for a segment's mutations from position `from` on that belong to these key groups.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SegmentImport {
    pub path: String,
    /// For a series, what `Split` needs.
    pub series: Option<Span>,
    pub from: u64,
    pub first_group: u32,
    pub last_group: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Span {
    pub from: u64,
    pub to: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum FileResult {
    Done,
    Names { names: Vec<String> },
    Bytes { bytes: Blob },
    Length { length: u64 },
    Undecodable { path: String, reason: String },
}
