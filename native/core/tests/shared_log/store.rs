//! Files in memory. A write and a recursive deletion take several steps, between which others act or the writer dies.

use std::collections::{BTreeMap, BTreeSet};

use pawl_core::shared_log::messages::{FileOperation, FileResult};

#[derive(Default)]
pub struct Store(pub BTreeMap<String, Vec<u8>>);

pub enum Progress {
    Finished(FileResult),
    Unfinished,
    NoSuchFile,
}

impl Store {
    /// Takes the next step of an operation, which is not an import. `segment` is a commit's bytes.
    pub fn step(&mut self, operation: &FileOperation, segment: &[u8]) -> Progress {
        let result = match operation {
            FileOperation::ListDirectory { directory } => {
                let children = self.under(directory).filter_map(|path| path[directory.len() + 1..].split('/').next());
                let names: BTreeSet<_> = children.map(String::from).collect();
                Some(FileResult::Names { names: names.into_iter().rev().collect() })
            }
            FileOperation::Read { path } => self.0.get(path).map(|bytes| FileResult::Bytes { bytes: bytes[..].into() }),
            FileOperation::Measure { path } => {
                self.0.get(path).map(|bytes| FileResult::Length { length: bytes.len() as u64 })
            }
            FileOperation::Write { path, bytes } => return self.write(path, bytes),
            FileOperation::WriteSegment { path } => return self.write(path, segment),
            FileOperation::AppendSegment { path, offset, header } => {
                return self.append(path, *offset as usize, &[header, segment].concat());
            }
            FileOperation::Sync { path } => self.0.get(path).map(|_| FileResult::Done),
            FileOperation::Delete { path, recursive } => {
                let child = self.under(path).next_back().filter(|_| *recursive).cloned();
                self.0.remove(child.as_ref().unwrap_or(path));
                if child.is_some() {
                    return Progress::Unfinished;
                }
                Some(FileResult::Done)
            }
            FileOperation::Import { .. } => unreachable!("a subtask imports"),
        };
        result.map_or(Progress::NoSuchFile, Progress::Finished)
    }

    fn write(&mut self, path: &str, bytes: &[u8]) -> Progress {
        if let Some(file) = self.0.get_mut(path) {
            assert!(file.len() < bytes.len(), "{path} is written twice");
            *file = bytes.to_vec();
            Progress::Finished(FileResult::Done)
        } else {
            self.0.insert(path.to_owned(), bytes[..bytes.len() / 2].to_vec());
            Progress::Unfinished
        }
    }

    /// A first step ends within the header or within the segment.
    fn append(&mut self, path: &str, offset: usize, bytes: &[u8]) -> Progress {
        if offset == 0 {
            self.0.entry(path.to_owned()).or_default();
        }
        let Some(file) = self.0.get_mut(path) else { return Progress::NoSuchFile };
        assert!(bytes.starts_with(&file[offset..]) && file.len() < offset + bytes.len(), "{path} is overwritten");
        if file.len() == offset {
            file.extend(&bytes[..1 + usize::from(bytes[bytes.len() - 1]) % (bytes.len() - 1)]);
            return Progress::Unfinished;
        }
        file.truncate(offset);
        file.extend(bytes);
        Progress::Finished(FileResult::Done)
    }

    fn under(&self, directory: &str) -> impl DoubleEndedIterator<Item = &String> + use<'_> {
        // In ASCII, 0 follows the slash.
        self.0.range(format!("{directory}/")..format!("{directory}0")).map(|(path, _)| path)
    }
}
