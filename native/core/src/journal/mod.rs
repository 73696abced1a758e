//! The journal on disk: opening it safely, writing to it and syncing it.

mod backup;
pub mod describe;
mod directory;
mod frames;
pub mod keys;
mod memory;
mod options;
mod privacy;
mod reader;
pub mod segment;
pub mod snapshot;
mod trial;
pub mod verify;

use std::{ops::Deref, path::Path};

use rocksdb::{DB, WriteBatch, WriteOptions};

pub use self::{directory::FORMAT, reader::Reader};
use self::{
    directory::{Directory, SyncMark, io_error},
    reader::database_error,
    trial::Trial,
};
use crate::error::Result;

/// Whether RocksDB keeps a log of its own. It does not when the journal is rebuilt from a shared log.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Logging {
    Local,
    Elsewhere,
}

/// The one writer of a journal.
pub struct Journal {
    // Fields drop in this order: the database must be closed before the lock is released.
    reader: Reader,
    write_options: WriteOptions,
    /// `None` for a simulation's journal in memory.
    files: Option<(SyncMark, Directory)>,
}

impl Journal {
    pub fn open(path: &Path, memory_bytes: u64, logging: Logging) -> Result<Self> {
        let directory = Directory::lock(path)?;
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
        Ok(Self { reader: Reader { db, directory: path.to_owned() }, write_options, files: Some((mark, directory)) })
    }

    /// Hands the batch to the operating system, atomically. Returns the sequence number to pass to [`Self::sync`].
    pub fn write(&self, batch: WriteBatch) -> Result<u64> {
        self.db.write_opt(batch, &self.write_options).map_err(|error| database_error(&self.directory, &error))?;
        Ok(self.db.latest_sequence_number())
    }

    /// Tells readers that the stored boot number is now this writer's, and no longer that of one which died.
    pub fn claim(&self) {
        self.files.iter().for_each(|(mark, _)| mark.claim());
    }

    /// Makes the writes up to `sequence` durable. Other threads may write meanwhile.
    pub fn sync(&self, sequence: u64) -> Result<()> {
        let Some((mark, _)) = &self.files else { return Ok(()) };
        self.db.flush_wal(true).map_err(|error| database_error(&self.directory, &error))?;
        mark.advance(sequence).map_err(|error| io_error(&self.directory, &error))
    }
}

impl Deref for Journal {
    type Target = Reader;

    fn deref(&self) -> &Reader {
        &self.reader
    }
}

/// Ends RocksDB's background threads, which outlive every database. For when this library will not be used again.
pub fn stop_background_threads() {
    if let Ok(mut env) = rocksdb::Env::new() {
        env.join_all_threads();
    }
}
