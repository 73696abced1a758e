//! Directories as values, and bytes that are the same on every run.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use tempfile::TempDir;

/// Each relative path with its content, or `None` for a directory.
pub type Files = BTreeMap<PathBuf, Option<Vec<u8>>>;

pub fn read(root: &Path) -> Files {
    let mut files = Files::new();
    let mut directories = vec![root.to_owned()];
    while let Some(directory) = directories.pop() {
        for entry in fs::read_dir(directory).unwrap() {
            let path = entry.unwrap().path();
            let content = path.is_file().then(|| fs::read(&path).unwrap());
            directories.extend(content.is_none().then(|| path.clone()));
            files.insert(path.strip_prefix(root).unwrap().to_owned(), content);
        }
    }
    files
}

pub fn write(files: &Files) -> TempDir {
    let root = TempDir::new().unwrap();
    for (path, content) in files {
        match content {
            Some(bytes) => fs::write(root.path().join(path), bytes).unwrap(),
            None => fs::create_dir(root.path().join(path)).unwrap(),
        }
    }
    root
}

/// The paths that contain `part`, oldest first, since RocksDB numbers its files.
pub fn named(files: &Files, part: &str) -> Vec<PathBuf> {
    files.keys().filter(|path| path.to_string_lossy().contains(part)).cloned().collect()
}

/// A linear congruential generator.
pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, bound: usize) -> usize {
        self.next() as usize % bound
    }

    /// They do not compress.
    pub fn bytes(&mut self, length: usize) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(length + 4);
        while bytes.len() < length {
            bytes.extend_from_slice(&self.next().to_le_bytes());
        }
        bytes.truncate(length);
        bytes
    }

    fn next(&mut self) -> u32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 32) as u32
    }
}
