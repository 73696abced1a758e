//! The log's files as a task sees them: each operation returns the caller's result, or stops the task to ask for it.
//!
//! A task runs again after each stop, so operations on many files are asked for together.

use std::collections::BTreeSet;

use super::{
    FORMAT, Refusal, Stop,
    messages::{FileOperation, FileResult, SegmentImport},
    names::{FLOORS, Point, SegmentName, Writer},
};

pub struct Files<'a> {
    /// Those that the task has not come to yet.
    results: &'a [FileResult],
}

impl<'a> Files<'a> {
    pub fn new(results: &'a [FileResult]) -> Self {
        Self { results }
    }

    pub fn writers(&mut self, directory: &str) -> Result<BTreeSet<Writer>, Stop> {
        Ok(self.list([directory.to_owned()], Writer::from_name)?.remove(0))
    }

    pub fn floors(&mut self) -> Result<BTreeSet<Point>, Stop> {
        Ok(self.list([FLOORS.to_owned()], Point::from_floor_name)?.remove(0))
    }

    pub fn segments(&mut self, writers: &[Writer]) -> Result<Vec<BTreeSet<SegmentName>>, Stop> {
        self.list(writers.iter().map(Writer::segments_path), SegmentName::from_name)
    }

    pub fn read(&mut self, paths: impl IntoIterator<Item = String>) -> Result<Vec<&'a [u8]>, Stop> {
        self.perform(paths.into_iter().map(|path| FileOperation::Read { path }), |result| match result {
            FileResult::Bytes { bytes } => Some(&**bytes),
            _ => None,
        })
    }

    pub fn measure(&mut self, paths: impl IntoIterator<Item = String>) -> Result<Vec<u64>, Stop> {
        self.perform(paths.into_iter().map(|path| FileOperation::Measure { path }), |result| match result {
            FileResult::Length { length } => Some(*length),
            _ => None,
        })
    }

    /// Writes a file whose name says everything.
    pub fn create(&mut self, path: String) -> Result<(), Stop> {
        self.write(path, &FORMAT.to_le_bytes())
    }

    pub fn write(&mut self, path: String, bytes: &[u8]) -> Result<(), Stop> {
        self.change([FileOperation::Write { path, bytes: bytes.into() }])
    }

    pub fn change(&mut self, operations: impl IntoIterator<Item = FileOperation>) -> Result<(), Stop> {
        self.perform(operations, |result| matches!(result, FileResult::Done).then_some(())).map(drop)
    }

    pub fn import(&mut self, segments: Vec<SegmentImport>) -> Result<(), Stop> {
        if let Some(FileResult::Undecodable { path, reason }) = self.results.first() {
            return Err(Refusal::unreadable(path, reason).into());
        }
        self.change([FileOperation::Import { segments }])
    }

    /// Passes over files that something else has put there.
    fn list<T: Ord>(
        &mut self,
        directories: impl IntoIterator<Item = String>,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<Vec<BTreeSet<T>>, Stop> {
        self.perform(directories.into_iter().map(|directory| FileOperation::ListDirectory { directory }), |result| {
            match result {
                FileResult::Names { names } => Some(names.iter().filter_map(|name| parse(name)).collect()),
                _ => None,
            }
        })
    }

    fn perform<T>(
        &mut self,
        operations: impl IntoIterator<Item = FileOperation>,
        unpack: impl Fn(&'a FileResult) -> Option<T>,
    ) -> Result<Vec<T>, Stop> {
        let mut operations: Vec<_> = operations.into_iter().collect();
        let Some(results) = self.results.split_off(..operations.len()) else {
            return Err(Stop::Perform(operations.split_off(self.results.len())));
        };
        let unpacked: Option<_> = results.iter().map(unpack).collect();
        unpacked.ok_or_else(|| Stop::Malformed("a file operation has another kind's result".to_owned()))
    }
}
