//! Journals in memory: for reading a shared log, and for simulated crashes, where opening one on disk would take
//! longer than all the rest of a test.

use std::{
    collections::BTreeMap,
    path::{self, Path, PathBuf},
    sync::{Arc, Weak},
};

use parking_lot::Mutex;
use rocksdb::{DB, Env, WriteOptions};

use super::{
    Journal,
    directory::io_error,
    options,
    reader::{Reader, database_error},
};
use crate::error::Result;

static IN_USE: Mutex<BTreeMap<PathBuf, Weak<Journal>>> = Mutex::new(BTreeMap::new());

impl Journal {
    /// Returns the journal of this name that an engine still holds, or else an empty one. No file is written.
    pub fn in_memory(name: &Path, memory_bytes: u64) -> Result<Arc<Self>> {
        if let Some(journal) = IN_USE.lock().get(name).and_then(Weak::upgrade) {
            return Ok(journal);
        }
        let failed = |error| database_error(name, &error);
        let mut options = options::options(memory_bytes);
        options = options.get_options_from_string("avoid_flush_during_shutdown=true").map_err(failed)?;
        options.set_env(&Env::mem_env().map_err(failed)?);
        options.create_if_missing(true);
        // RocksDB's file system in memory has no working directory.
        let absolute = path::absolute(name).map_err(|error| io_error(name, &error))?;
        let reader = Reader { db: DB::open(&options, absolute).map_err(failed)?, directory: name.to_owned() };
        let mut write_options = WriteOptions::new();
        write_options.disable_wal(true);
        let journal = Arc::new(Self::new(reader, write_options, None));

        let mut in_use = IN_USE.lock();
        in_use.retain(|_, other| other.strong_count() > 0);
        in_use.insert(name.to_owned(), Arc::downgrade(&journal));
        Ok(journal)
    }
}
