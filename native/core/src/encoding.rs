//! The two byte encodings: compact for what is stored, fixed-width for what a driver reads and writes by hand.

use bincode::config::{self, Config};
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

/// Leads every stored record. A later format decodes by this byte, so old records need no rewriting.
const RECORD_VERSION: u8 = 1;

pub fn encode_record(record: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(192);
    append_record(&mut bytes, record);
    bytes
}

pub fn append_record(bytes: &mut Vec<u8>, record: &impl Serialize) {
    bytes.push(RECORD_VERSION);
    append(bytes, record, config::standard());
}

pub fn decode_record<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T> {
    match bytes.split_first() {
        Some((&RECORD_VERSION, body)) => decode_whole(body, config::standard()),
        Some((version, _)) => Err(Error::Malformed(format!("a record has the unknown version {version}"))),
        None => Err(Error::Malformed("a record is empty".to_owned())),
    }
}

/// Little-endian integers, 32-bit variant indexes and 64-bit lengths.
pub fn append_message(bytes: &mut Vec<u8>, message: &impl Serialize) {
    append(bytes, message, config::legacy());
}

pub fn decode_message<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T> {
    decode_whole(bytes, config::legacy())
}

/// Decodes messages that stand one after the other.
pub fn decode_messages<'a, T: Deserialize<'a>>(mut bytes: &'a [u8]) -> Result<Vec<T>> {
    let mut messages = Vec::new();
    while !bytes.is_empty() {
        let (message, length) = decode_first(bytes, config::legacy())?;
        messages.push(message);
        bytes = &bytes[length..];
    }
    Ok(messages)
}

fn append(bytes: &mut Vec<u8>, value: &impl Serialize, config: impl Config) {
    bincode::serde::encode_into_std_write(value, bytes, config).expect("a vector accepts every write");
}

fn decode_first<'a, T: Deserialize<'a>>(bytes: &'a [u8], config: impl Config) -> Result<(T, usize)> {
    bincode::serde::borrow_decode_from_slice(bytes, config).map_err(|error| Error::Malformed(error.to_string()))
}

fn decode_whole<'a, T: Deserialize<'a>>(bytes: &'a [u8], config: impl Config) -> Result<T> {
    match decode_first(bytes, config)? {
        (value, length) if length == bytes.len() => Ok(value),
        (_, length) => Err(Error::Malformed(format!("{} bytes are left over", bytes.len() - length))),
    }
}
