//! Copies a journal's files.

use std::{
    fs::{self, DirBuilder, File},
    io,
    os::unix::fs::DirBuilderExt,
    path::{Path, PathBuf},
};

use super::{
    directory::{DATABASE, FORMAT_FILE, SYNCED_FILE, private_file, sync_directory},
    snapshot::Snapshot,
};

impl Snapshot {
    /// Lists what makes up the journal, by relative path and with its size. RocksDB's diagnostics are left out.
    pub fn files(&self) -> io::Result<Vec<(PathBuf, u64)>> {
        let mut names = Vec::new();
        for entry in fs::read_dir(self.directory.database())? {
            let name = entry?.file_name();
            if !name.as_encoded_bytes().starts_with(b"LOG") {
                names.push(Path::new(DATABASE).join(name));
            }
        }
        // Last, so that a copy that was cut off is not taken for a journal.
        names.extend([SYNCED_FILE, FORMAT_FILE].map(PathBuf::from));
        let mut files = Vec::new();
        for name in names {
            match fs::metadata(self.directory.path().join(&name)) {
                Err(error) if error.kind() == io::ErrorKind::NotFound && self.is_live() => {}
                file => files.push((name, file?.len())),
            }
        }
        Ok(files)
    }

    /// Fills an empty directory with a synced copy of a journal that is [held](Self::hold). Reports each file's bytes.
    pub fn copy_to(&self, target: &Path, mut copied: impl FnMut(u64)) -> io::Result<()> {
        DirBuilder::new().mode(0o700).create(target.join(DATABASE))?;
        for (name, _) in self.files()? {
            let mut copy = private_file().create_new(true).open(target.join(&name))?;
            copied(io::copy(&mut File::open(self.directory.path().join(&name))?, &mut copy)?);
            copy.sync_all()?;
        }
        sync_directory(&target.join(DATABASE))?;
        sync_directory(target)
    }
}
