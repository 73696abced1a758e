//! A Flink job's shared log, read as a restore would read it.

mod directory;
pub mod record;

use std::{
    collections::{BTreeMap, HashSet},
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use pawl_core::{
    encoding::decode_record,
    journal::{
        Journal,
        segment::{Mutation, Segment},
    },
    record::{CallPhase, CallRecord, Happening, Step, StepRecord},
    shared_log::{
        contents::{self, Contents},
        names::{SegmentName, Writer},
        series,
    },
    store::keys::{self, Part},
};

use crate::{key_files::Keys, output::progress, problem::Result};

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
    pub fn read(root: &Path, keys: &Keys) -> Result<Self> {
        let mut reading = Self::read_once(root, keys);
        for _ in 1..READINGS {
            let Err(problem) = reading else { break };
            reading = Self::read_once(root, keys);
            if reading.as_ref().is_err_and(|again| *again == problem) {
                break;
            }
        }
        reading
    }

    fn read_once(root: &Path, keys: &Keys) -> Result<Self> {
        let contents = directory::run(root, Contents::read)?;
        // Oldest first, and each once: the successors of a writer can have sealed it at different points.
        let mut segments: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for part in &contents.parts {
            part.segments.iter().for_each(|name| segments.entry((part.writer, name)).or_default().push(part));
        }
        let paths = segments.keys().map(|(writer, name)| writer.segment_path(name));
        let measured = paths.map(|path| directory::length(&root.join(&path)).map(|length| (path, length)));
        let mut unread = measured.collect::<Result<BTreeMap<_, _>>>()?;
        let bytes = unread.values().sum();
        let bar = progress::bar("Reading the log", bytes);
        let journal = Journal::in_memory(root, MEMORY_BYTES)?;
        let mut unfenced_boots = HashSet::new();
        for ((writer, name), parts) in segments {
            let segments = read_segments(root, &writer, name)?;
            let taken = || {
                let all = segments.iter().flat_map(|segment| (segment.position..).zip(&segment.mutations));
                all.filter_map(|(position, mutation)| {
                    let counts =
                        parts.iter().any(|part| part.from <= position && part.groups.contains(&mutation.shard));
                    counts.then_some(mutation)
                })
            };
            journal.apply(taken())?;
            if !contents.is_fenced(&writer) {
                unfenced_boots.extend(taken().filter_map(|mutation| starting_boot(mutation, keys)));
            }
            bar.inc(unread.remove(&writer.segment_path(name)).unwrap_or(0));
        }
        Ok(Self { directory: root.to_owned(), journal, complete: contents.complete, bytes, unfenced_boots })
    }
}

fn read_segments(root: &Path, writer: &Writer, name: &SegmentName) -> Result<Vec<Segment>> {
    let damaged = |problem: &str| directory::damaged(root, &format!("the segment {name} of {writer} {problem}"));
    let bytes = directory::read(&root.join(writer.segment_path(name)))?;
    let segments = if name.is_series { series::split(&bytes, name.from, name.to) } else { Ok(vec![&bytes[..]]) };
    let segments = segments.map_err(|reason| damaged(&format!("cannot be read: {reason}")))?;
    segments.into_iter().map(|bytes| Segment::decode(bytes).map_err(|_| damaged("fails its checksum"))).collect()
}

/// Returns the logs in or under `directory`, which may be any from the checkpoint directory down.
pub fn find_logs(directory: &Path) -> Vec<PathBuf> {
    let mut logs = Vec::new();
    let mut level = vec![Some(directory.join("pawl")).filter(|path| path.is_dir()).unwrap_or(directory.to_owned())];
    for _ in 0..SEARCH_DEPTH {
        logs.extend(level.extract_if(.., |path| is_log(path)));
        level = level.iter().flat_map(fs::read_dir).flatten().flatten().map(|entry| entry.path()).collect();
    }
    logs.extend(level.into_iter().filter(|path| is_log(path)));
    logs.sort();
    logs
}

fn is_log(path: &Path) -> bool {
    directory::run(path, contents::is_log).unwrap_or(false)
}

/// Returns the engine that wrote this mutation, if it starts a call.
fn starting_boot(mutation: &Mutation, keys: &Keys) -> Option<u64> {
    let (_, Part::Step(_)) = keys::parse_data(&mutation.key)? else { return None };
    match decode_record(&keys.0.open(&mutation.key, mutation.value.as_ref()?).ok()?).ok()? {
        StepRecord { step: Step::Call(CallRecord { phase: CallPhase::Started { boot }, .. }), history, .. } => {
            (history.last()?.what == Happening::Started).then_some(boot)
        }
        _ => None,
    }
}
