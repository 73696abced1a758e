//! What was committed for each key group: what its newest seal names, and then all that the seal's writer has written.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};

use super::{
    Refusal, Stop,
    files::Files,
    messages::{SegmentImport, Span},
    names::{Point, SegmentName, Writer},
    seal::Seal,
    series::{self, Tail},
};

#[derive(Default)]
pub(super) struct History {
    seals: BTreeMap<Writer, Seal>,
    /// The position before which a writer's part is gone.
    floors: BTreeMap<Writer, u64>,
    /// Listed once each: a writer that is not quite dead must not look different to two key groups.
    segments: BTreeMap<Writer, BTreeSet<SegmentName>>,
    /// The paths of the segments whose writing was cut off.
    pub unfinished: Vec<String>,
    /// What is wrong after the last whole commit of a writer's last series.
    damaged_tails: BTreeMap<Writer, Refusal>,
}

/// What counts of one writer for some key groups: the mutations of these segments from position `from` on.
pub struct Part {
    pub writer: Writer,
    pub groups: Range<u32>,
    pub from: u64,
    pub segments: Vec<SegmentName>,
}

impl Part {
    pub fn imports(&self) -> impl Iterator<Item = SegmentImport> {
        self.segments.iter().map(|segment| SegmentImport {
            path: self.writer.segment_path(segment),
            series: segment.is_series.then_some(Span { from: segment.from, to: segment.to }),
            from: self.from,
            first_group: self.groups.start,
            last_group: self.groups.end - 1,
        })
    }
}

impl History {
    /// Finds the newest seal of each of `groups`. `others` are further writers, so that one whose seal is lost is not
    /// passed over with its segments.
    pub fn read(
        files: &mut Files,
        groups: &Range<u32>,
        sealed: &BTreeSet<Writer>,
        others: impl IntoIterator<Item = Writer>,
    ) -> Result<Self, Stop> {
        let mut history = Self::default();
        history.list_floors(files)?;
        // A writer that has cleaned up needs none before it, so it does without a seal that has been deleted.
        let unsealed = history.floors.keys().filter(|writer| !sealed.contains(writer));
        let unsealed: BTreeSet<_> = unsealed.copied().collect();
        let claiming = sealed | &unsealed;
        let mut writers: BTreeSet<_> = claiming.iter().copied().chain(others).collect();
        // Each round but the last has found a seal that was cut off, and so must look at the writers before it.
        loop {
            let mut unread = newest(&writers, groups, &claiming);
            unread.retain(|writer| !history.seals.contains_key(writer));
            if unread.is_empty() {
                // For any other writer, a seal says how much counts.
                let damage = history.seals.keys().find_map(|writer| history.damaged_tails.remove(writer));
                return damage.map_or(Ok(history), |damage| Err(damage.into()));
            }
            let with_seal = || unread.iter().filter(|writer| sealed.contains(writer));
            for (writer, bytes) in with_seal().zip(files.read(with_seal().map(Writer::seal_path))?) {
                history.seals.extend(Seal::decode(bytes)?.map(|seal| (*writer, seal)));
            }
            let without_seal = unread.iter().filter(|writer| unsealed.contains(writer));
            history.seals.extend(without_seal.map(|writer| (*writer, Seal::default())));
            history.list_segments(files, unread.iter().copied())?;
            for writer in unread.iter().filter(|writer| !history.seals.contains_key(writer)) {
                // A writer seals before it writes anything else.
                if history.floors.contains_key(writer) || history.segments_of(writer).next().is_some() {
                    let detail = format!("the seal of {writer} is missing or fails its checksum");
                    return Err(Refusal::Damaged(detail).into());
                }
                writers.remove(writer);
            }
        }
    }

    /// Divides `groups` so that within each run all have the same history, and none of `borders` is crossed.
    pub fn runs(&self, groups: &Range<u32>, borders: impl IntoIterator<Item = u32>) -> Vec<Range<u32>> {
        let mut borders: BTreeSet<_> = borders.into_iter().chain([groups.start, groups.end]).collect();
        for (writer, seal) in &self.seals {
            borders.extend(seal.borders().chain([writer.groups().start, writer.groups().end]));
        }
        let within = borders.range(groups.start..=groups.end);
        within.clone().zip(within.skip(1)).map(|(&start, &end)| start..end).collect()
    }

    /// Returns the writers of a key group, oldest first, each with the end of its part; or `None` if none has sealed.
    pub fn ends(&self, group: u32) -> Option<Vec<Point>> {
        let (&writer, seal) = self.seals.iter().rfind(|(writer, _)| writer.groups().contains(&group))?;
        let written = self.segments_of(&writer).next_back().map_or(0, |last| last.to);
        // Once a writer has cleaned up, those before it may be gone.
        let earlier = if self.floors.contains_key(&writer) { &[] } else { seal.ends(group) };
        Some([earlier, &[Point { writer, position: written.max(self.floor(&writer)) }]].concat())
    }

    pub fn floor(&self, writer: &Writer) -> u64 {
        self.floors.get(writer).copied().unwrap_or(0)
    }

    /// Tells whether a newer writer's clean-up may have deleted this one's files.
    pub fn is_cleaned_up(&self, writer: &Writer) -> bool {
        self.floors.keys().any(|other| other.replaces(writer))
    }

    /// Lists the segments of those of `writers` that have not been listed.
    pub fn list_segments(&mut self, files: &mut Files, writers: impl Iterator<Item = Writer>) -> Result<(), Stop> {
        let unlisted: BTreeSet<_> = writers.filter(|writer| !self.segments.contains_key(writer)).collect();
        if unlisted.is_empty() {
            return Ok(());
        }
        let writers = Vec::from_iter(unlisted);
        self.segments.extend(writers.iter().copied().zip(files.segments(&writers)?));
        // Again, since their clean-up may still be running: a floor is written before the segments under it go.
        self.list_floors(files)?;
        self.drop_unfinished(files, &writers)?;
        self.find_ends_of_series(files, &writers)
    }

    /// Only the last commit's files and those of a commit that was tried again can be unfinished. Such a file was never
    /// acknowledged, so no call has started on its word.
    fn drop_unfinished(&mut self, files: &mut Files, writers: &[Writer]) -> Result<(), Stop> {
        let mut doubtful = Vec::new();
        for &writer in writers {
            let counts = |it: &SegmentName| !it.is_series && it.to > self.floor(&writer);
            let all: Vec<_> = self.segments_of(&writer).copied().filter(counts).collect();
            let commits: Vec<_> = all.chunk_by(|one, other| one.from == other.from).collect();
            for (number, tries) in commits.iter().enumerate() {
                if tries.len() > 1 || number + 1 == commits.len() {
                    doubtful.extend(tries.iter().map(|segment| (writer, *segment)));
                }
            }
        }
        let lengths = files.measure(doubtful.iter().map(|(writer, segment)| writer.segment_path(segment)))?;
        // Of several whole ones the latest stays: an earlier one's sync has failed.
        let mut whole = BTreeSet::new();
        for ((writer, segment), length) in doubtful.into_iter().zip(lengths).rev() {
            if length < segment.length {
                self.unfinished.push(writer.segment_path(&segment));
            } else if whole.insert((writer, segment.from)) {
                continue;
            }
            self.segments.entry(writer).or_default().remove(&segment);
        }
        Ok(())
    }

    /// A series ends where the next file begins, so only a last one is read here. An import notices if one is short.
    fn find_ends_of_series(&mut self, files: &mut Files, writers: &[Writer]) -> Result<(), Stop> {
        let last_of = |writer: &Writer| Some((*writer, *self.segments_of(writer).next_back()?));
        let open: Vec<_> = writers.iter().filter_map(last_of).filter(|(_, last)| last.is_series).collect();
        let contents = files.read(open.iter().map(|(writer, last)| writer.segment_path(last)))?;
        let mut ends = BTreeMap::new();
        for ((writer, last), bytes) in open.into_iter().zip(contents) {
            let path = writer.segment_path(&last);
            let (end, tail) = series::end(bytes, last.from);
            match tail {
                Tail::Nothing => {}
                Tail::CutOff => self.unfinished.push(path),
                Tail::Damage(reason) => drop(self.damaged_tails.insert(writer, Refusal::unreadable(&path, &reason))),
            }
            ends.insert(writer, end);
        }
        for writer in writers {
            let nexts = self.segments_of(writer).skip(1).map(|next| next.from).chain([*ends.get(writer).unwrap_or(&0)]);
            let ended = |(it, to): (&SegmentName, u64)| if it.is_series { SegmentName { to, ..*it } } else { *it };
            let all = self.segments_of(writer).zip(nexts).map(ended).collect();
            self.segments.insert(*writer, all);
        }
        Ok(())
    }

    /// Returns the listed segments that lead from position `from` to `end` without a gap.
    pub fn part(&self, groups: &Range<u32>, from: u64, end: Point) -> Result<Part, Refusal> {
        let Point { writer, position: to } = end;
        let mut segments = Vec::new();
        let mut next = from;
        for segment in self.segments_of(&writer) {
            if (segment.from..segment.to).contains(&next) && next < to {
                // A writer that has been replaced can add to a series after its part has been sealed.
                segments.push(if segment.is_series {
                    SegmentName { to: segment.to.min(to), ..*segment }
                } else {
                    *segment
                });
                next = segment.to;
            }
        }
        if next < to {
            return Err(Refusal::Damaged(format!("the segment of {writer} at position {next} is missing")));
        }
        Ok(Part { writer, groups: groups.clone(), from, segments })
    }

    fn segments_of(&self, writer: &Writer) -> impl DoubleEndedIterator<Item = &SegmentName> {
        self.segments.get(writer).into_iter().flatten()
    }

    fn list_floors(&mut self, files: &mut Files) -> Result<(), Stop> {
        for Point { writer, position } in files.floors()? {
            self.floors.insert(writer, position.max(self.floor(&writer)));
        }
        Ok(())
    }
}

/// Returns the writers that have one of `groups` for which no newer writer is among `sealed`.
fn newest(writers: &BTreeSet<Writer>, groups: &Range<u32>, sealed: &BTreeSet<Writer>) -> Vec<Writer> {
    let mut unclaimed = vec![groups.clone()];
    let mut newest = Vec::new();
    for writer in writers.iter().rev() {
        if unclaimed.iter().any(|groups| writer.owns_any(groups)) {
            newest.push(*writer);
            if sealed.contains(writer) {
                unclaimed = writer.without_own(&unclaimed);
            }
        }
    }
    newest
}
