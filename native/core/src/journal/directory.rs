//! The files that Pawl keeps beside RocksDB's: the lock with the format version, and the mark of the last sync.

use std::{
    fs::{self, DirBuilder, File, OpenOptions, TryLockError},
    io::{self, Read},
    os::unix::fs::{DirBuilderExt, FileExt, OpenOptionsExt},
    path::{Path, PathBuf},
};

use crate::error::{Error, Result};

pub const FORMAT: u32 = 1;
const FORMAT_FILE: &str = "PAWL";
const FORMAT_PREFIX: &str = "pawl journal format ";
const SYNCED_FILE: &str = "SYNCED";
const DATABASE: &str = "db";

/// A journal's directory, locked for as long as this lives.
pub struct Directory {
    path: PathBuf,
    /// RocksDB's own lock does not stop a second copy of this library in the same process. `flock` does.
    format_file: File,
    /// The format is written last, so a journal without it was never opened and holds nothing.
    complete: bool,
}

impl Directory {
    /// Locks `path`, creating it if it is missing or empty. Anything else that is no journal is left as it is.
    pub fn lock(path: &Path) -> Result<Self> {
        let io = |error| io_error(path, &error);
        if path.exists() && !path.is_dir() {
            return Err(Error::NotAJournal(path.to_owned()));
        }
        create_directories(path).map_err(io)?;
        let format_path = path.join(FORMAT_FILE);
        // A volume's root holds `lost+found` from the start.
        let occupied = fs::read_dir(path).map_err(io)?.flatten().any(|entry| entry.file_name() != "lost+found");
        if occupied && !format_path.is_file() {
            return Err(Error::NotAJournal(path.to_owned()));
        }
        let format_file = private_file().create(true).open(format_path).map_err(io)?;
        format_file.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => Error::Locked(path.to_owned()),
            TryLockError::Error(error) => io(error),
        })?;
        let mut content = Vec::new();
        (&format_file).take(256).read_to_end(&mut content).map_err(io)?;
        if content.is_empty() {
            sync_directory(path).map_err(io)?;
        } else {
            check_format(path, &content)?;
        }
        Ok(Self { path: path.to_owned(), format_file, complete: !content.is_empty() })
    }

    pub fn database(&self) -> PathBuf {
        self.path.join(DATABASE)
    }

    /// Returns the sequence number that the database must reach, or `None` if it is yet to be created.
    pub fn last_synced(&self) -> Result<Option<u64>> {
        let bytes = match fs::read(self.path.join(SYNCED_FILE)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
            read => read.map_err(|error| io_error(&self.path, &error))?,
        };
        let sequence = bytes.first_chunk().map(|first| u64::from_le_bytes(*first));
        match sequence.filter(|&sequence| bytes == sync_mark(sequence)) {
            None if self.complete => {
                Err(Error::Damaged { directory: self.path.clone(), detail: format!("{SYNCED_FILE} is not intact") })
            }
            sequence => Ok(sequence),
        }
    }

    pub fn create_database_directory(&self) -> Result<()> {
        create_directories(&self.database()).map_err(|error| io_error(&self.path, &error))
    }

    /// Finishes creating the journal, once its database exists.
    pub fn complete(&self, sequence: u64) -> Result<SyncMark> {
        let finish = || {
            let mark = SyncMark(private_file().create(true).open(self.path.join(SYNCED_FILE))?);
            if !self.complete {
                mark.advance(sequence)?;
                mark.0.sync_all()?;
                sync_directory(&self.path)?;
                self.format_file.write_all_at(format!("{FORMAT_PREFIX}{FORMAT}\n").as_bytes(), 0)?;
                self.format_file.sync_all()?;
            }
            Ok(mark)
        };
        finish().map_err(|error| io_error(&self.path, &error))
    }
}

impl Drop for Directory {
    // A child that was forked and has not yet called exec shares the descriptor, so closing alone may not unlock.
    fn drop(&mut self) {
        let _ = self.format_file.unlock();
    }
}

/// The last synced sequence number, which tells damage from a torn tail.
///
/// It needs no sync of its own: it is written after the data is durable, so it can lag but never lead.
pub struct SyncMark(File);

impl SyncMark {
    pub fn advance(&self, sequence: u64) -> io::Result<()> {
        self.0.write_all_at(&sync_mark(sequence), 0)
    }
}

pub fn io_error(directory: &Path, error: &io::Error) -> Error {
    Error::Io { directory: directory.to_owned(), detail: error.to_string() }
}

fn sync_mark(sequence: u64) -> Vec<u8> {
    let number = sequence.to_le_bytes();
    [&number[..], &crc32fast::hash(&number).to_le_bytes()].concat()
}

fn check_format(directory: &Path, content: &[u8]) -> Result<()> {
    let line = str::from_utf8(content).ok().and_then(|text| text.lines().next());
    match line.and_then(|line| line.strip_prefix(FORMAT_PREFIX)?.parse().ok()) {
        Some(1..=FORMAT) => Ok(()),
        Some(0) | None => Err(Error::NotAJournal(directory.to_owned())),
        Some(found) => Err(Error::NewerFormat { directory: directory.to_owned(), found, supported: FORMAT }),
    }
}

fn private_file() -> OpenOptions {
    let mut options = OpenOptions::new();
    options.read(true).write(true).truncate(false).mode(0o600);
    options
}

/// Each new directory is synced into its parent, or a power loss could take the whole journal with it.
fn create_directories(path: &Path) -> io::Result<()> {
    if path.is_dir() || path.as_os_str().is_empty() {
        return Ok(());
    }
    let parent = path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
    create_directories(parent)?;
    DirBuilder::new().recursive(true).mode(0o700).create(path)?;
    sync_directory(parent)
}

fn sync_directory(path: &Path) -> io::Result<()> {
    File::open(path)?.sync_all()
}
