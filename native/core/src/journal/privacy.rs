//! Keeps RocksDB's files to their owner. It creates them for all to read, and its C API has no way to change that.

use std::{
    fs::{self, Permissions},
    os::unix::fs::PermissionsExt,
    path::Path,
};

/// Closes the directory, the files in it, and on Linux those that are yet to come.
///
/// Failures are passed over: some file systems have no modes or no access lists, and can still hold a journal.
pub fn restrict(database: &Path) {
    let _ = fs::set_permissions(database, Permissions::from_mode(0o700));
    #[cfg(target_os = "linux")]
    restrict_new_files(database);
    for entry in fs::read_dir(database).into_iter().flatten().flatten() {
        if entry.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o077 != 0) {
            let _ = fs::set_permissions(entry.path(), Permissions::from_mode(0o600));
        }
    }
}

/// A default access list is a umask for one directory. The process's own umask belongs to the application.
#[cfg(target_os = "linux")]
fn restrict_new_files(directory: &Path) {
    const VERSION: u32 = 2;
    const OWNER: u16 = 0x01;
    const GROUP: u16 = 0x04;
    const OTHERS: u16 = 0x20;
    const NO_ID: u32 = u32::MAX;
    let mut list = VERSION.to_le_bytes().to_vec();
    for (who, rights) in [(OWNER, 0o7_u16), (GROUP, 0), (OTHERS, 0)] {
        list.extend([&who.to_le_bytes()[..], &rights.to_le_bytes(), &NO_ID.to_le_bytes()].concat());
    }
    let _ = rustix::fs::setxattr(directory, "system.posix_acl_default", &list, rustix::fs::XattrFlags::empty());
}
