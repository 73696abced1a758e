//! Decides which segments count. For each key group the newest seal alone does, so a fenced writer's late ones do not.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};

use super::{
    listing::{Listing, SegmentName, Writer},
    seal::{Point, Seal},
};
use crate::problem::Result;

pub struct History {
    /// Oldest first, which is the order to apply them in.
    pub parts: BTreeMap<Writer, Part>,
    /// Whether it reaches back to the start of the job.
    pub complete: bool,
}

/// What counts of one writer's segments.
pub struct Part {
    pub from: u64,
    /// Each with the key groups to take from it: the successors of a writer can have sealed it at different points.
    pub segments: BTreeMap<SegmentName, Vec<Range<u32>>>,
}

impl History {
    pub fn of(listing: &Listing) -> Result<Self> {
        let mut newest_first = Vec::new();
        let mut borders = BTreeSet::new();
        for writer in listing.writers().into_iter().rev() {
            let open = unclaimed(&writer, &newest_first);
            if open && let Some(seal) = Seal::read(listing, &writer)? {
                borders.extend(seal.0.keys().copied().chain([writer.first_group, writer.last_group.saturating_add(1)]));
                newest_first.push((writer, seal));
            }
        }
        let mut history = Self { parts: BTreeMap::new(), complete: true };
        for (&first, &next) in borders.iter().zip(borders.iter().skip(1)) {
            if let Some((owner, seal)) = newest_first.iter().find(|(writer, _)| writer.owns(first)) {
                let end = listing.segments(owner).next_back().map_or(0, |last| last.to);
                let ends = [seal.history(first), &[(*owner, end)]].concat();
                history.add(listing, &ends, &(first..next))?;
            }
        }
        Ok(history)
    }

    /// Goes back from the newest writer of these key groups, to where clean-up has been or the log began.
    fn add(&mut self, listing: &Listing, ends: &[Point], groups: &Range<u32>) -> Result<()> {
        for (index, (writer, end)) in ends.iter().enumerate().rev() {
            // A checkpoint spans the job, so one subtask's clean-up also deletes what another's seal still names.
            let cleaned = listing.floors.keys().any(|newer| newer > writer && newer.overlaps(writer));
            let from_savepoint =
                index == 0 && writer.epoch > 0 && !listing.markers.contains(writer) && !listing.sealed.contains(writer);
            let floor = listing.floors.get(writer).copied();
            let from = floor.unwrap_or(0);
            match needed(listing, writer, from..*end) {
                _ if from_savepoint => {}
                Err(_) if cleaned => {}
                Err(gap) => {
                    return Err(listing.damaged(&format!("the segment of {writer} at position {gap} is missing")));
                }
                Ok(segments) => {
                    let part = self.parts.entry(*writer).or_insert(Part { from, segments: BTreeMap::new() });
                    segments.into_iter().for_each(|name| part.segments.entry(name).or_default().push(groups.clone()));
                    if from == 0 {
                        continue;
                    }
                }
            }
            self.complete = false;
            break;
        }
        // A seal leaves out what came before a writer that had cleaned up.
        self.complete &= ends[0].0.epoch == 0;
        Ok(())
    }
}

/// Tells whether a writer has a key group that no newer one has sealed.
fn unclaimed(writer: &Writer, newer: &[(Writer, Seal)]) -> bool {
    let mut group = writer.first_group;
    while let Some((owner, _)) = newer.iter().find(|(owner, _)| owner.owns(group)) {
        if owner.last_group >= writer.last_group {
            return false;
        }
        group = owner.last_group + 1;
    }
    true
}

/// Returns the segments that cover these positions, or the first position that none does.
fn needed(listing: &Listing, writer: &Writer, positions: Range<u64>) -> std::result::Result<Vec<SegmentName>, u64> {
    let mut needed = Vec::new();
    let mut next = positions.start;
    for segment in listing.segments(writer) {
        if (segment.from..segment.to).contains(&next) && next < positions.end {
            needed.push(*segment);
            next = segment.to;
        }
    }
    if next < positions.end { Err(next) } else { Ok(needed) }
}
