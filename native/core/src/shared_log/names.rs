//! The names of the log's files. All but the last are those of format 1, or a marker would not stop such a writer.
//!
//! ```text
//! markers/WRITER                    a writer has begun, and older ones must stop
//! seals/WRITER                      the history that it took over
//! floors/WRITER@POSITION            the log before this point is gone
//! segments/WRITER/FROM-TO-LENGTH    one commit
//! segments/WRITER/FROM-series       the commits from there up to the next file
//! ```

use std::{fmt, ops::Range, str::FromStr};

use super::{Stop, messages::LogCut};

pub(super) const MARKERS: &str = "markers";
pub(super) const SEALS: &str = "seals";
pub(super) const FLOORS: &str = "floors";
pub(super) const SEGMENTS: &str = "segments";

const SERIES: &str = "-series";
const LAST_GROUP: u32 = i32::MAX.cast_unsigned();

/// One subtask's time as the owner of some key groups. Of two that share a key group, the greater one is the newer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Writer {
    pub(super) epoch: u64,
    /// Two subtasks that start at once can choose the same epoch. Signed, because format 1's writers compare it so.
    pub(super) nonce: i64,
    pub(super) first_group: u32,
    pub(super) last_group: u32,
}

impl Writer {
    /// Where the log of a job that was started without state begins.
    pub(super) const ORIGIN: Self = Self { epoch: 0, nonce: 0, first_group: 0, last_group: LAST_GROUP };

    /// Returns `None` for a file that something else has put there, such as a checksum.
    pub(super) fn from_name(name: &str) -> Option<Self> {
        let [epoch, nonce, first, last] = fields(name)?;
        let is_nonce = nonce.len() == 16 && nonce.bytes().all(|digit| digit.is_ascii_hexdigit());
        let writer = Self {
            epoch: number(epoch)?,
            nonce: u64::from_str_radix(nonce, 16).ok().filter(|_| is_nonce)?.cast_signed(),
            first_group: number(first)?,
            last_group: number(last)?,
        };
        (writer.first_group <= writer.last_group && writer.last_group <= LAST_GROUP).then_some(writer)
    }

    pub(super) fn groups(&self) -> Range<u32> {
        self.first_group..self.last_group + 1
    }

    pub(super) fn owns_any(&self, groups: &Range<u32>) -> bool {
        self.first_group < groups.end && groups.start <= self.last_group
    }

    /// Returns those of these key groups that it does not own.
    pub(super) fn without_own(&self, runs: &[Range<u32>]) -> Vec<Range<u32>> {
        let own = self.groups();
        let around = |run: &Range<u32>| [run.start..run.end.min(own.start), run.start.max(own.end)..run.end];
        runs.iter().flat_map(around).filter(|run| !run.is_empty()).collect()
    }

    /// Tells whether this one is newer than `other`, and has one of its key groups.
    pub(super) fn replaces(&self, other: &Self) -> bool {
        self > other && self.owns_any(&other.groups())
    }

    pub(super) fn marker_path(&self) -> String {
        format!("{MARKERS}/{self}")
    }

    pub(super) fn seal_path(&self) -> String {
        format!("{SEALS}/{self}")
    }

    pub(super) fn segments_path(&self) -> String {
        format!("{SEGMENTS}/{self}")
    }

    pub fn segment_path(&self, segment: &SegmentName) -> String {
        format!("{SEGMENTS}/{self}/{segment}")
    }
}

impl FromStr for Writer {
    type Err = Stop;

    fn from_str(name: &str) -> Result<Self, Stop> {
        Self::from_name(name).ok_or_else(|| Stop::Malformed(format!("{name} does not name a shared log's writer")))
    }
}

impl fmt::Display for Writer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:010}-{:016x}-{}-{}", self.epoch, self.nonce, self.first_group, self.last_group)
    }
}

/// A file of the mutations from position `from` up to `to`: one commit, or a [series](super::series) of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SegmentName {
    pub from: u64,
    /// The name of a series has neither this nor its length. Until its end has been found, it counts as empty.
    pub to: u64,
    /// In bytes. It tells a write that was cut off from damage.
    pub(super) length: u64,
    /// A write that failed may have landed and been taken over, so each further try has a name of its own.
    pub(super) retry: u32,
    pub is_series: bool,
}

impl SegmentName {
    pub(super) fn single(from: u64, to: u64, length: u64, retry: u32) -> Self {
        Self { from, to, length, retry, is_series: false }
    }

    pub(super) fn series(from: u64) -> Self {
        Self { from, to: from, length: 0, retry: 0, is_series: true }
    }

    pub(super) fn from_name(name: &str) -> Option<Self> {
        if let Some(from) = name.strip_suffix(SERIES) {
            return number(from).map(Self::series);
        }
        let (name, retry) = name.split_once('_').unwrap_or((name, "0"));
        let [from, to, length] = fields(name)?;
        Some(Self::single(number(from)?, number(to)?, number(length)?, number(retry)?))
    }
}

impl fmt::Display for SegmentName {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_series {
            return write!(formatter, "{:016}{SERIES}", self.from);
        }
        write!(formatter, "{:016}-{:016}-{}", self.from, self.to, self.length)?;
        if self.retry > 0 { write!(formatter, "_{}", self.retry) } else { Ok(()) }
    }
}

/// A place in the log: so many mutations into one writer's part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Point {
    pub writer: Writer,
    pub position: u64,
}

impl Point {
    pub const ORIGIN: Self = Self { writer: Writer::ORIGIN, position: 0 };

    pub fn of_cut(cut: &LogCut) -> Result<Self, Stop> {
        Ok(Self { writer: cut.writer.parse()?, position: cut.position })
    }

    pub fn from_floor_name(name: &str) -> Option<Self> {
        let (writer, position) = name.split_once('@')?;
        Some(Self { writer: Writer::from_name(writer)?, position: number(position)? })
    }

    pub fn floor_path(&self) -> String {
        format!("{FLOORS}/{}@{}", self.writer, self.position)
    }
}

fn fields<const N: usize>(name: &str) -> Option<[&str; N]> {
    name.split('-').collect::<Vec<_>>().try_into().ok()
}

/// At most 18 digits, so that adding to it cannot overflow.
fn number<T: FromStr>(digits: &str) -> Option<T> {
    digits.parse().ok().filter(|_| digits.len() <= 18 && !digits.starts_with('+'))
}
