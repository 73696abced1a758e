//! Finds where a power loss left a sector unwritten in RocksDB's logs or manifests, which share one framing.
//!
//! RocksDB copes with a file that ends early. It refuses a manifest with such a hole, and can step over one in a log.

use std::{
    ffi::OsString,
    fs::{self, OpenOptions},
    io,
    path::Path,
};

const SECTOR: usize = 512;
const BLOCK: usize = 32 << 10;
/// A checksum, a length and a type.
const HEADER: usize = 7;

pub struct Tear {
    pub file: OsString,
    intact_bytes: u64,
}

impl Tear {
    pub fn cut(&self, directory: &Path) -> io::Result<()> {
        let file = OpenOptions::new().write(true).open(directory.join(&self.file))?;
        file.set_len(self.intact_bytes)?;
        file.sync_all()
    }
}

pub fn find(database: &Path) -> io::Result<Vec<Tear>> {
    let mut tears = Vec::new();
    for entry in fs::read_dir(database)? {
        let file = entry?.file_name();
        if file.to_str().is_some_and(|name| name.starts_with("MANIFEST-") || name.ends_with(".log"))
            && let Some(at) = first_tear(&fs::read(database.join(&file))?)
        {
            tears.push(Tear { file, intact_bytes: at as u64 });
        }
    }
    Ok(tears)
}

/// Returns the start of the first bad frame, if a blank sector explains it. Anything else is damage.
fn first_tear(bytes: &[u8]) -> Option<usize> {
    let mut start = 0;
    loop {
        let room = BLOCK - start % BLOCK;
        if room < HEADER {
            start += room;
        }
        let &[a, b, c, d, low, high, _] = bytes.get(start..)?.first_chunk::<HEADER>()?;
        let end = start + HEADER + usize::from(u16::from_le_bytes([low, high]));
        // The checksum covers the type too.
        if bytes.get(start + HEADER - 1..end).map(checksum) != Some(u32::from_le_bytes([a, b, c, d])) {
            let mut sectors = (start / SECTOR * SECTOR..end.min(bytes.len())).step_by(SECTOR);
            let blank = |at: usize| bytes[at.max(start)..bytes.len().min(at + SECTOR)].iter().all(|&byte| byte == 0);
            return sectors.any(blank).then_some(start);
        }
        start = end;
    }
}

/// CRC-32C, masked as RocksDB stores it. Bit by bit, since only a journal that has failed its trial gets here.
fn checksum(bytes: &[u8]) -> u32 {
    let shift = |crc: u32, _| (crc >> 1) ^ ((crc & 1) * 0x82F6_3B78);
    let crc = !bytes.iter().fold(!0, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), shift));
    crc.rotate_right(15).wrapping_add(0xA282_EAD8)
}
