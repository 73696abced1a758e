//! Reads the framing of RocksDB's logs and manifests, for the bad frames that RocksDB itself mishandles.
//!
//! It refuses a manifest in which a power loss has left a blank sector, can step over such a sector in a log, and
//! loops for ever on a frame whose type has turned into one of a recycled log.

use std::{
    fs::{self, OpenOptions},
    io, iter,
    ops::Range,
    path::Path,
};

const SECTOR: usize = 512;
const BLOCK: usize = 32 << 10;
/// A checksum, a length and a type.
const HEADER: usize = 7;
/// Where the type is. The checksum covers the frame from there on.
const TYPE: usize = 6;
/// Pawl never recycles a log.
const RECYCLED_TYPES: [u8; 6] = [5, 6, 7, 8, 11, 131];

pub struct Tear {
    pub file: String,
    intact_bytes: u64,
}

impl Tear {
    pub fn cut(&self, directory: &Path) -> io::Result<()> {
        let file = OpenOptions::new().write(true).open(directory.join(&self.file))?;
        file.set_len(self.intact_bytes)?;
        file.sync_all()
    }
}

/// Finds the tails that may be a power loss's work. Whether the journal can do without them is for a trial to say.
pub fn find_tears(database: &Path) -> io::Result<Vec<Tear>> {
    let mut tears = Vec::new();
    for file in framed_files(database)? {
        let bytes = fs::read(database.join(&file))?;
        let tear = first_bad_frame(&bytes).filter(|frame| is_log(&file) || has_blank_sector(&bytes, frame));
        tears.extend(tear.map(|frame| Tear { file, intact_bytes: frame.start as u64 }));
    }
    Ok(tears)
}

/// Returns a file that RocksDB must not be given to read.
pub fn find_trap(database: &Path) -> io::Result<Option<String>> {
    for file in framed_files(database)? {
        let bytes = fs::read(database.join(&file))?;
        if frames(&bytes).any(|frame| RECYCLED_TYPES.contains(&bytes[frame.start + TYPE])) {
            return Ok(Some(file));
        }
    }
    Ok(None)
}

/// The logs, and the manifest that is in use.
fn framed_files(database: &Path) -> io::Result<Vec<String>> {
    let current = fs::read(database.join("CURRENT"))?;
    let mut files = Vec::new();
    for entry in fs::read_dir(database)? {
        let name = entry?.file_name().into_string().ok();
        files.extend(name.filter(|name| is_log(name) || name.as_bytes() == current.trim_ascii_end()));
    }
    Ok(files)
}

fn is_log(name: &str) -> bool {
    name.ends_with(".log")
}

/// Goes by the headers alone, block by block, so a bad frame can reach beyond its block or the file.
fn frames(bytes: &[u8]) -> impl Iterator<Item = Range<usize>> {
    (0..bytes.len()).step_by(BLOCK).flat_map(move |block| {
        let frame_at = move |start: usize| {
            let header = bytes[..bytes.len().min(block + BLOCK)].get(start..start + HEADER)?;
            Some(start..start + HEADER + usize::from(u16::from_le_bytes([header[4], header[5]])))
        };
        iter::successors(frame_at(block), move |frame| frame_at(frame.end))
    })
}

fn first_bad_frame(bytes: &[u8]) -> Option<Range<usize>> {
    frames(bytes).find(|frame| {
        let covered = bytes.get(frame.start + TYPE..frame.end);
        !covered.is_some_and(|covered| bytes[frame.start..].starts_with(&checksum(covered).to_le_bytes()))
    })
}

/// Tells whether a sector that `frame` touches is blank, as after a power loss. What precedes the frame does not count.
pub(crate) fn has_blank_sector(bytes: &[u8], frame: &Range<usize>) -> bool {
    let blank = |at: usize| bytes[at.max(frame.start)..bytes.len().min(at + SECTOR)].iter().all(|&byte| byte == 0);
    (frame.start / SECTOR * SECTOR..frame.end.min(bytes.len())).step_by(SECTOR).any(blank)
}

/// CRC-32C, masked as RocksDB stores it. Bit by bit, since only a journal that has failed its trial gets here.
fn checksum(bytes: &[u8]) -> u32 {
    let shift = |crc: u32, _| (crc >> 1) ^ ((crc & 1) * 0x82F6_3B78);
    let crc = !bytes.iter().fold(!0, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), shift));
    crc.rotate_right(15).wrapping_add(0xA282_EAD8)
}
