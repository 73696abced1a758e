//! Lists and reads a shared log's files, as `pawl_core::shared_log` asks.

use std::{fs, io, path::Path};

use pawl_core::{
    error::Error,
    shared_log::{
        Refusal, Stop,
        messages::{FileOperation, FileResult},
    },
};

use crate::problem::{Exit, Problem, Result, cannot};

/// Runs `reader` on the log in `root` to its end.
pub fn run<T>(root: &Path, reader: fn(&[FileResult]) -> std::result::Result<T, Stop>) -> Result<T> {
    let mut results = Vec::new();
    loop {
        match reader(&results) {
            Ok(read) => return Ok(read),
            Err(Stop::Perform(operations)) => {
                for operation in operations {
                    results.push(perform(root, operation)?);
                }
            }
            Err(Stop::Refused(Refusal::Damaged(detail))) => return Err(damaged(root, &detail)),
            Err(Stop::Refused(refusal)) => return Err(Exit::Damaged.because(refusal.message(&root.to_string_lossy()))),
            Err(Stop::Malformed(detail)) => return Err(Error::Internal(detail).into()),
        }
    }
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).map_err(cannot("read", path))
}

pub fn length(path: &Path) -> Result<u64> {
    Ok(fs::metadata(path).map_err(cannot("read", path))?.len())
}

pub fn damaged(root: &Path, detail: &str) -> Problem {
    let root = root.display();
    Exit::Damaged.because(format!("The shared log {root} is damaged: {detail}. If it is a copy, copy it again."))
}

fn perform(root: &Path, operation: FileOperation) -> Result<FileResult> {
    match operation {
        FileOperation::ListDirectory { directory } => Ok(FileResult::Names { names: list(&root.join(directory))? }),
        FileOperation::Read { path } => Ok(FileResult::Bytes { bytes: read(&root.join(path))?[..].into() }),
        FileOperation::Measure { path } => Ok(FileResult::Length { length: length(&root.join(path))? }),
        other => Err(Error::Internal(format!("a reader of a shared log asked for {other:?}")).into()),
    }
}

fn list(directory: &Path) -> Result<Vec<String>> {
    match fs::read_dir(directory).and_then(Iterator::collect::<io::Result<Vec<_>>>) {
        Ok(entries) => Ok(entries.iter().filter_map(|entry| entry.file_name().into_string().ok()).collect()),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
        Err(error) => Err(cannot("list", directory)(error)),
    }
}
