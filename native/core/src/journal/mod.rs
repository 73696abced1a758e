//! The journal on disk: opening it safely, writing to it and syncing it.

mod backup;
pub mod describe;
mod directory;
mod frames;
mod memory;
mod options;
mod privacy;
mod reader;
pub mod segment;
pub mod snapshot;
mod trial;
pub mod verify;

use std::{ops::Deref, path::Path, thread, time::Duration};

use parking_lot::Mutex;
use rocksdb::{BottommostLevelCompaction, CompactOptions, DB, ErrorKind, WriteBatch, WriteOptions};

pub(crate) use self::{directory::Directory, frames::has_blank_sector};
pub use self::{directory::FORMAT, reader::Reader};
use self::{
    directory::{SyncMark, io_error},
    reader::database_error,
    trial::Trial,
};
use crate::{
    error::{Error, Result},
    store::{Records, Visitor},
};

const STALL_POLL: Duration = Duration::from_micros(500);

/// Whether RocksDB keeps a log of its own. It does not when the journal is rebuilt from a shared log.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Logging {
    Local,
    Elsewhere,
}

/// How a kind of operation has failed. It is locked while one is under way.
type Failure = Mutex<Option<Error>>;

/// The one writer of a journal.
pub struct Journal {
    // Fields drop in this order: the database must be closed before the lock is released.
    reader: Reader,
    write_options: WriteOptions,
    /// `None` for a simulation's journal in memory.
    files: Option<(SyncMark, Directory)>,
    writing: Failure,
    syncing: Failure,
}

impl Journal {
    /// Opens the journal, or creates it.
    pub fn open(path: &Path, memory_bytes: u64, logging: Logging) -> Result<Self> {
        Self::open_in(Directory::lock(path, true)?, memory_bytes, logging)
    }

    pub(crate) fn open_in(directory: Directory, memory_bytes: u64, logging: Logging) -> Result<Self> {
        let path = &directory.path().to_owned();
        let failed = |error| database_error(path, &error);
        let mut options = options::options(memory_bytes);
        match directory.last_synced()? {
            Some(synced) => Trial { directory: &directory, options: &options, synced }.run()?,
            None => {
                directory.create_database_directory()?;
                options.create_if_missing(true);
            }
        }
        if logging == Logging::Elsewhere {
            options = options.get_options_from_string("avoid_flush_during_shutdown=true").map_err(failed)?;
        }
        let db = DB::open(&options::chain_logs(&options), directory.database()).map_err(failed)?;
        let mark = directory.complete()?;
        let mut write_options = WriteOptions::new();
        write_options.disable_wal(logging == Logging::Elsewhere);
        write_options.set_no_slowdown(true);
        Ok(Self::new(Reader { db, directory: path.to_owned() }, write_options, Some((mark, directory))))
    }

    fn new(reader: Reader, write_options: WriteOptions, files: Option<(SyncMark, Directory)>) -> Self {
        Self { reader, write_options, files, writing: Failure::default(), syncing: Failure::default() }
    }

    /// Hands the batch to the operating system, atomically. Returns the sequence number to pass to [`Self::sync`].
    pub fn write(&self, batch: &WriteBatch) -> Result<u64> {
        // A write that waited inside RocksDB would deadlock with its recovery from a full disk, so it waits here.
        let attempt = || match self.db.write_opt(WriteBatch::from_data(batch.data()), &self.write_options) {
            Err(error) if error.kind() == ErrorKind::Incomplete => Ok(false),
            written => written.map(|()| true),
        };
        while !self.on_the_log(&self.writing, &self.syncing, attempt)? {
            self.require_background_work()?;
            thread::sleep(STALL_POLL);
        }
        Ok(self.db.latest_sequence_number())
    }

    /// A compaction that finds the disk full fails no write. It only stops the flushes, so a stall would never end.
    fn require_background_work(&self) -> Result<()> {
        let running = self.property("rocksdb.num-running-flushes") + self.property("rocksdb.num-running-compactions");
        if running == 0 && self.property("rocksdb.background-errors") > 0 {
            let detail = "a compaction has failed: No space left on device".to_owned();
            return Err(Error::Io { directory: self.directory.clone(), detail });
        }
        Ok(())
    }

    /// Tells readers that the stored boot number is now this writer's, and no longer that of one which died.
    pub fn claim(&self) {
        self.files.iter().for_each(|(mark, _)| mark.claim());
    }

    /// Makes the writes up to `sequence` durable. Other threads may write meanwhile.
    pub fn sync(&self, sequence: u64) -> Result<()> {
        let Some((mark, _)) = &self.files else { return Ok(()) };
        self.on_the_log(&self.syncing, &self.writing, || self.db.flush_wal(true))?;
        mark.advance(sequence).map_err(|error| io_error(&self.directory, &error))
    }

    /// Rewrites every file, so that none holds what has been deleted or overwritten. Returns whether it got to the end.
    pub fn erase_deleted(&self) -> bool {
        let mut options = CompactOptions::default();
        options.set_bottommost_level_compaction(BottommostLevelCompaction::ForceOptimized);
        let errors = self.property("rocksdb.background-errors");
        let flushed = self.db.flush().is_ok();
        self.db.compact_range_opt(None::<&[u8]>, None::<&[u8]>, &options);
        flushed && self.property("rocksdb.background-errors") == errors
    }

    /// Makes [`Self::erase_deleted`] return early, whatever it then says. Nothing can be written afterwards.
    pub fn stop_background_work(&self) {
        self.db.cancel_all_background_work(false);
    }

    /// A write and a sync can overlap. If one fails, RocksDB fails the other without a cause, and perhaps sooner.
    fn on_the_log<T>(
        &self,
        own: &Failure,
        other: &Failure,
        operation: impl FnOnce() -> std::result::Result<T, rocksdb::Error>,
    ) -> Result<T> {
        let mut failure = own.lock();
        let error = match operation() {
            Ok(done) => return Ok(done),
            Err(error) => error,
        };
        let first = failure.get_or_insert_with(|| database_error(&self.directory, &error)).clone();
        drop(failure);
        let follows = ["Seen error", "previous error"].iter().any(|words| first.to_string().contains(words));
        Err(if follows { other.lock().clone().unwrap_or(first) } else { first })
    }
}

impl Records for Journal {
    fn read(&self, key: &[u8], found: &mut dyn FnMut(&[u8]) -> Result<()>) -> Result<()> {
        self.reader.read(key, found)
    }

    fn visit(&self, prefix: &[u8], start: &[u8], visitor: &mut Visitor) -> Result<()> {
        self.reader.visit(prefix, start, visitor)
    }

    fn damaged(&self, detail: &str) -> Error {
        self.reader.damaged(detail)
    }

    fn size(&self) -> u64 {
        self.reader.size()
    }
}

impl Deref for Journal {
    type Target = Reader;

    fn deref(&self) -> &Reader {
        &self.reader
    }
}
