//! A series: several commits in one file. Where a file can be appended to, that takes one sync in place of two.
//!
//! Each commit is a header and then its segment. The header has the two positions and the segment's length, as 64-bit
//! little-endian numbers, and then a CRC-32 of those.

use super::{messages::Series, names::SegmentName};
use crate::journal::{has_blank_sector, segment::Segment};

const HEADER_BYTES: usize = 28;
/// A take-over has each writer's last series in memory at once.
const MOST_BYTES: u64 = 128 << 10;

/// Returns the series that takes this commit, as it is beforehand, or `None` if the commit needs a file of its own.
pub(super) fn choose(last: Option<Series>, commit: &SegmentName) -> Option<Series> {
    let new = Series { from: commit.from, to: commit.from, length: 0 };
    let fits = |series: &Series| series.to == commit.from && extended(series, commit).length <= MOST_BYTES;
    // Nothing is known of what a failed try has left, or may still write.
    last.into_iter().chain([new]).find(fits).filter(|_| commit.retry == 0)
}

pub(super) fn extended(series: &Series, commit: &SegmentName) -> Series {
    Series { from: series.from, to: commit.to, length: series.length + HEADER_BYTES as u64 + commit.length }
}

pub(super) fn header(commit: &SegmentName) -> Vec<u8> {
    let numbers = [commit.from, commit.to, commit.length].map(u64::to_le_bytes).concat();
    [&numbers[..], &crc32fast::hash(&numbers).to_le_bytes()].concat()
}

/// What follows the last whole commit.
pub(super) enum Tail {
    Nothing,
    CutOff,
    Damage(String),
}

/// Returns the position that the whole commits reach.
///
/// A power loss can leave an append short, or with its full length and blank sectors. Nothing else is passed over.
pub(super) fn end(file: &[u8], mut position: u64) -> (u64, Tail) {
    let mut rest = file;
    while !rest.is_empty() {
        let start = file.len() - rest.len();
        match take_commit(&mut rest, position) {
            Ok(Some((_, last)))
                if rest.is_empty()
                    && has_blank_sector(file, &(start..file.len()))
                    && Segment::decode(last).is_err() =>
            {
                return (position, Tail::CutOff);
            }
            Ok(Some((to, _))) => position = to,
            Ok(None) => return (position, Tail::CutOff),
            Err(_)
                if has_blank_sector(file, &(start..start + HEADER_BYTES))
                    && !rest.windows(HEADER_BYTES).any(is_header) =>
            {
                return (position, Tail::CutOff);
            }
            Err(reason) => return (position, Tail::Damage(reason)),
        }
    }
    (position, Tail::Nothing)
}

fn is_header(bytes: &[u8]) -> bool {
    bytes.split_last_chunk().is_some_and(|(numbers, checksum)| crc32fast::hash(numbers).to_le_bytes() == *checksum)
}

/// Returns the segments from position `from`, where the series begins, up to `to`. What follows them does not count.
pub fn split(mut bytes: &[u8], from: u64, to: u64) -> Result<Vec<&[u8]>, String> {
    let (mut segments, mut position) = (Vec::new(), from);
    while position < to {
        let missing = || format!("the segment at position {position} is missing");
        let (end, segment) = take_commit(&mut bytes, position)?.ok_or_else(missing)?;
        segments.push(segment);
        position = end;
    }
    Ok(segments)
}

/// Returns `None` if the bytes end before the commit does.
fn take_commit<'a>(bytes: &mut &'a [u8], from: u64) -> Result<Option<(u64, &'a [u8])>, String> {
    let Some((found, rest)) = bytes.split_first_chunk::<HEADER_BYTES>() else { return Ok(None) };
    let [start, to, length] = [0, 1, 2].map(|index| u64::from_le_bytes(found.as_chunks().0[index]));
    if !is_header(found) || start != from {
        return Err(format!("the header at position {from} is not intact"));
    }
    let Some((segment, rest)) = rest.split_at_checked(length as usize) else { return Ok(None) };
    *bytes = rest;
    Ok(Some((to, segment)))
}
