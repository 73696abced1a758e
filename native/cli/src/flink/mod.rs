//! A Flink job's shared log, read as a restore would read it. `dev.pawl.flink.internal.log` writes it.

mod history;
mod listing;
pub mod record;
mod seal;

use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use pawl_core::{
    encoding::decode_record,
    journal::{
        Journal,
        keys::{self, Part},
        segment::{Mutation, Segment},
    },
    record::{CallPhase, CallRecord, Happening, Step, StepRecord},
};

use self::{history::History, listing::Listing};
use crate::{
    output::progress,
    problem::{Result, cannot},
};

/// Leads everything that the operator stores.
const FORMAT: u32 = 1;
const MEMORY_BYTES: u64 = 128 << 20;
/// A running job adds and deletes files under the reader, which then begins again.
const READINGS: u32 = 5;
/// The journal id and the operator id.
const SEARCH_DEPTH: u32 = 2;

pub struct SharedLog {
    pub directory: PathBuf,
    /// In memory.
    pub journal: Arc<Journal>,
    pub complete: bool,
    pub bytes: u64,
    /// The engines that no newer one has replaced. Files cannot tell whether those still run.
    pub unfenced_boots: HashSet<u64>,
}

impl SharedLog {
    pub fn read(directory: &Path) -> Result<Self> {
        let mut listing = Listing::of(directory)?;
        for _ in 1..READINGS {
            let problem = match Self::replay(&listing) {
                Err(problem) => problem,
                read => return read,
            };
            let again = Listing::of(directory)?;
            if again == listing {
                return Err(problem);
            }
            listing = again;
        }
        Self::replay(&listing)
    }

    fn replay(listing: &Listing) -> Result<Self> {
        let History { parts, complete } = History::of(listing)?;
        let bytes = parts.values().flat_map(|part| part.segments.keys()).map(|segment| segment.bytes).sum();
        let bar = progress::bar("Reading the log", bytes);
        let journal = Journal::in_memory(&listing.root, MEMORY_BYTES)?;
        let mut unfenced_boots = HashSet::new();
        for (writer, part) in &parts {
            let fenced = listing.markers.iter().any(|newer| newer > writer && newer.overlaps(writer));
            for (name, groups) in &part.segments {
                let path = listing.segment_path(writer, name);
                let segment = Segment::decode(&fs::read(&path).map_err(cannot("read", &path))?)
                    .map_err(|_| listing.damaged(&format!("the segment {name} of {writer} fails its checksum")))?;
                let taken = || {
                    let wanted = segment.mutations.iter().skip(part.from.saturating_sub(segment.position) as usize);
                    wanted.filter(|mutation| groups.iter().any(|groups| groups.contains(&mutation.shard)))
                };
                journal.apply(taken())?;
                if !fenced {
                    unfenced_boots.extend(taken().filter_map(starting_boot));
                }
                bar.inc(name.bytes);
            }
        }
        Ok(Self { directory: listing.root.clone(), journal, complete, bytes, unfenced_boots })
    }
}

/// Returns the logs in or under `directory`, which may be any from the checkpoint directory down.
pub fn find_logs(directory: &Path) -> Vec<PathBuf> {
    let mut logs = Vec::new();
    let mut level = vec![Some(directory.join("pawl")).filter(|path| path.is_dir()).unwrap_or(directory.to_owned())];
    for _ in 0..SEARCH_DEPTH {
        logs.extend(level.extract_if(.., |path| Listing::is_log(path)));
        level = level.iter().flat_map(fs::read_dir).flatten().flatten().map(|entry| entry.path()).collect();
    }
    logs.extend(level.into_iter().filter(|path| Listing::is_log(path)));
    logs.sort();
    logs
}

/// Returns the engine that wrote this mutation, if it starts a call.
fn starting_boot(mutation: &Mutation) -> Option<u64> {
    let (_, Part::Step(_)) = keys::parse_data(&mutation.key)? else { return None };
    match decode_record(mutation.value.as_ref()?).ok()? {
        StepRecord { step: Step::Call(CallRecord { phase: CallPhase::Started { boot }, .. }), history } => {
            (history.last()?.what == Happening::Started).then_some(boot)
        }
        _ => None,
    }
}
