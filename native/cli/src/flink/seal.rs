//! The history that a writer took over: the earlier writers of each key group, and where each one's part ends.

use std::{collections::BTreeMap, fs};

use pawl_core::encoding::decode_messages;

use super::{
    FORMAT,
    listing::{Listing, Writer},
};
use crate::problem::{Exit, Result, cannot};

/// A writer, and a position in its part.
pub type Point = (Writer, u64);

/// By the first key group of each run of groups that have the same history.
pub struct Seal(pub BTreeMap<u32, Vec<Point>>);

impl Seal {
    /// Returns `None` for a writer that was cut off before it had sealed, and so has written nothing else.
    pub fn read(listing: &Listing, writer: &Writer) -> Result<Option<Self>> {
        let path = listing.root.join(format!("seals/{writer}"));
        let bytes =
            if listing.sealed.contains(writer) { fs::read(&path).map_err(cannot("read", &path))? } else { Vec::new() };
        let intact = bytes.split_last_chunk().filter(|(body, sum)| crc32fast::hash(body).to_le_bytes() == **sum);
        let seal = match intact.and_then(|(body, _)| body.split_first_chunk()) {
            Some((format, runs)) if u32::from_le_bytes(*format) == FORMAT => Self::decode(runs),
            Some((format, _)) => {
                return Err(Exit::Damaged.because(format!(
                    "The shared log {} has format {}, and this Pawl reads up to {FORMAT}. Upgrade Pawl.",
                    listing.root.display(),
                    u32::from_le_bytes(*format)
                )));
            }
            None => None,
        };
        if seal.is_none() && (listing.floors.contains_key(writer) || listing.segments(writer).next().is_some()) {
            return Err(listing.damaged(&format!("the seal of {writer} is missing or fails its checksum")));
        }
        Ok(seal)
    }

    pub fn history(&self, group: u32) -> &[Point] {
        self.0.range(..=group).next_back().map_or(&[], |(_, history)| history)
    }

    fn decode(bytes: &[u8]) -> Option<Self> {
        let runs: Vec<(u32, Vec<(&str, u64)>)> = decode_messages(bytes).ok()?;
        let history = |ends: Vec<(&str, u64)>| -> Option<Vec<Point>> {
            ends.into_iter().map(|(writer, position)| Some((Writer::parse(writer)?, position))).collect()
        };
        runs.into_iter().map(|(group, ends)| Some((group, history(ends)?))).collect::<Option<_>>().map(Self)
    }
}
