//! The names of a shared log's files, which say who wrote what.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt, fs, io,
    path::{Path, PathBuf},
};

use crate::problem::{Exit, Problem, Result, cannot};

/// One subtask's time as the owner of some key groups. Of two that share a key group, the greater one is the newer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Writer {
    pub epoch: u64,
    /// Signed, as Java compares it.
    nonce: i64,
    pub first_group: u32,
    pub last_group: u32,
}

impl Writer {
    pub fn parse(name: &str) -> Option<Self> {
        let [epoch, nonce, first, last] = name.split('-').collect::<Vec<_>>()[..] else { return None };
        let nonce = u64::from_str_radix(nonce, 16).ok()?.cast_signed();
        Some(Self {
            epoch: epoch.parse().ok()?,
            nonce,
            first_group: first.parse().ok()?,
            last_group: last.parse().ok()?,
        })
    }

    pub fn owns(&self, group: u32) -> bool {
        (self.first_group..=self.last_group).contains(&group)
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.first_group <= other.last_group && other.first_group <= self.last_group
    }
}

impl fmt::Display for Writer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:010}-{:016x}-{}-{}", self.epoch, self.nonce, self.first_group, self.last_group)
    }
}

/// One commit: the mutations from position `from` up to `to`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SegmentName {
    pub from: u64,
    pub to: u64,
    pub bytes: u64,
}

impl SegmentName {
    fn parse(name: &str) -> Option<Self> {
        let [from, to, bytes] = name.split('-').collect::<Vec<_>>()[..] else { return None };
        Some(Self { from: from.parse().ok()?, to: to.parse().ok()?, bytes: bytes.parse().ok()? })
    }
}

impl fmt::Display for SegmentName {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:016}-{:016}-{}", self.from, self.to, self.bytes)
    }
}

#[derive(Default, PartialEq)]
pub struct Listing {
    pub root: PathBuf,
    pub markers: BTreeSet<Writer>,
    pub sealed: BTreeSet<Writer>,
    /// The position before which a writer's part is gone.
    pub floors: BTreeMap<Writer, u64>,
    segments: BTreeMap<Writer, BTreeSet<SegmentName>>,
}

impl Listing {
    pub fn is_log(directory: &Path) -> bool {
        let has_writers =
            |part| list::<_, Vec<_>>(&directory.join(part), Writer::parse).is_ok_and(|all| !all.is_empty());
        has_writers("markers") || has_writers("seals")
    }

    /// A writer makes a segment only after its seal, and deletes one only after a floor, so segments are listed first.
    pub fn of(root: &Path) -> Result<Self> {
        let mut listing = Self { root: root.to_owned(), ..Self::default() };
        for writer in list::<_, Vec<_>>(&root.join("segments"), Writer::parse)? {
            let mut segments: BTreeSet<_> = list(&root.join(format!("segments/{writer}")), SegmentName::parse)?;
            // Only a last segment can be unfinished. It was never acknowledged, so no call has started on its word.
            let is_short = |last: &SegmentName| {
                fs::metadata(listing.segment_path(&writer, last)).is_ok_and(|file| file.len() < last.bytes)
            };
            if segments.last().is_some_and(is_short) {
                segments.pop_last();
            }
            listing.segments.insert(writer, segments);
        }
        listing.markers = list(&root.join("markers"), Writer::parse)?;
        listing.sealed = list(&root.join("seals"), Writer::parse)?;
        let floors: BTreeSet<(Writer, u64)> = list(&root.join("floors"), |name| {
            let (writer, position) = name.split_once('@')?;
            Some((Writer::parse(writer)?, position.parse().ok()?))
        })?;
        // They come in order, so each writer keeps its highest.
        listing.floors.extend(floors);
        Ok(listing)
    }

    /// Every writer that has left a file, oldest first.
    pub fn writers(&self) -> BTreeSet<Writer> {
        self.markers.iter().chain(&self.sealed).chain(self.segments.keys()).copied().collect()
    }

    pub fn segments(&self, writer: &Writer) -> impl DoubleEndedIterator<Item = &SegmentName> {
        self.segments.get(writer).into_iter().flatten()
    }

    pub fn segment_path(&self, writer: &Writer, segment: &SegmentName) -> PathBuf {
        self.root.join(format!("segments/{writer}/{segment}"))
    }

    pub fn damaged(&self, detail: &str) -> Problem {
        let root = self.root.display();
        Exit::Damaged.because(format!("The shared log {root} is damaged: {detail}. If it is a copy, copy it again."))
    }
}

/// Passes over files that something else has put there, such as checksums.
fn list<T, C: FromIterator<T> + Default>(directory: &Path, parse: impl Fn(&str) -> Option<T>) -> Result<C> {
    match fs::read_dir(directory).and_then(Iterator::collect::<io::Result<Vec<_>>>) {
        Ok(entries) => Ok(entries.iter().filter_map(|entry| parse(entry.file_name().to_str()?)).collect()),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(C::default()),
        Err(error) => Err(cannot("list", directory)(error)),
    }
}
