//! Where a backup or a report goes. It is written under another name first, so that a failure leaves nothing.

use std::{
    fs,
    path::{Path, PathBuf},
};

use crate::problem::{Exit, Result, cannot};

pub const UNFINISHED_PREFIX: &str = ".pawl-unfinished-";

/// Returns the directory that is to hold `destination`. It is never created, since it may be a slip of the finger.
pub fn parent(destination: &Path, journal: &Path) -> Result<PathBuf> {
    let parent = destination.parent().filter(|parent| *parent != Path::new("")).unwrap_or(Path::new("."));
    if !parent.is_dir() {
        return Err(Exit::Usage.because(format!("There is no directory {}. Create it first.", parent.display())));
    }
    let resolve = |path| fs::canonicalize(path).map_err(cannot("read", path));
    let parent = resolve(parent)?;
    if parent.starts_with(resolve(journal)?) {
        return Err(
            Exit::Usage.because(format!("{} is inside the journal. Name another place.", destination.display()))
        );
    }
    Ok(parent)
}
