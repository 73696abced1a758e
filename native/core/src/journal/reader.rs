//! Typed reads. A record that does not decode, or a failed checksum, is damage and never an absent record.

use std::{
    ops::ControlFlow,
    path::{Path, PathBuf},
};

use rocksdb::{DB, ErrorKind, ReadOptions};
use serde::de::DeserializeOwned;

use super::keys;
use crate::{
    encoding::decode_record,
    error::{Error, Result},
    record::{ActionRecord, CallPhase, Step, StepRecord, UnknownCall},
    types::{Blob, Name, Text, Uid},
};

pub struct Reader {
    pub(super) db: DB,
    pub(super) directory: PathBuf,
}

impl Reader {
    pub fn get<T: DeserializeOwned>(&self, key: &[u8]) -> Result<Option<T>> {
        let bytes = self.db.get_pinned(key).map_err(|error| database_error(&self.directory, &error))?;
        bytes.map(|bytes| self.decode(&bytes)).transpose()
    }

    pub fn decode<T: DeserializeOwned>(&self, bytes: &[u8]) -> Result<T> {
        decode_record(bytes).map_err(|error| self.damaged(&error.to_string()))
    }

    pub fn action(&self, name: &Name) -> Result<Option<ActionRecord>> {
        self.get(&keys::action(name))
    }

    pub fn input(&self, uid: Uid) -> Result<Blob> {
        self.get(&keys::input(uid))?.ok_or_else(|| self.damaged("an action has no input"))
    }

    pub fn step(&self, uid: Uid, id: &str) -> Result<Option<StepRecord>> {
        self.get(&keys::step(uid, id))
    }

    /// Visits the keys with this prefix, from `start` on.
    pub fn scan_from(
        &self,
        prefix: &[u8],
        start: &[u8],
        mut visit: impl FnMut(&[u8], &[u8]) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let mut options = ReadOptions::default();
        options.set_iterate_range(rocksdb::PrefixRange(prefix));
        let mut cursor = self.db.raw_iterator_opt(options);
        cursor.seek(start);
        while let Some((key, value)) = cursor.item() {
            if visit(key, value)?.is_break() {
                break;
            }
            cursor.next();
        }
        cursor.status().map_err(|error| database_error(&self.directory, &error))
    }

    pub fn scan(&self, prefix: &[u8], mut visit: impl FnMut(&[u8], &[u8]) -> Result<()>) -> Result<()> {
        self.scan_from(prefix, prefix, |key, value| visit(key, value).map(ControlFlow::Continue))
    }

    /// Returns every record with this prefix. It is for tables that stay small.
    pub fn records<T: DeserializeOwned>(&self, prefix: &[u8]) -> Result<Vec<T>> {
        let mut records = Vec::new();
        self.scan(prefix, |_, value| self.decode(value).map(|record| records.push(record)))?;
        Ok(records)
    }

    /// Visits an action's steps by id. The records come as bytes, since some callers want only the ids.
    pub fn steps(&self, uid: Uid, mut visit: impl FnMut(Text, &[u8]) -> Result<()>) -> Result<()> {
        let prefix = keys::step(uid, "");
        self.scan(&prefix, |key, value| {
            let id = str::from_utf8(&key[prefix.len()..]).map_err(|_| self.damaged("an id is not text"))?;
            visit(id.into(), value)
        })
    }

    pub fn actions(&self, mut visit: impl FnMut(Name, ActionRecord) -> Result<()>) -> Result<()> {
        self.scan(keys::ACTIONS, |key, value| {
            visit(keys::parse_action(key).ok_or_else(|| self.damaged("a name is not valid"))?, self.decode(value)?)
        })
    }

    /// Visits the unfinished actions, oldest first.
    pub fn unfinished(&self, mut visit: impl FnMut(Name, ActionRecord) -> Result<()>) -> Result<()> {
        self.scan(keys::UNFINISHED, |_, value| {
            let name = self.decode(value)?;
            let record = self.action(&name)?.ok_or_else(|| self.damaged("an unfinished action has no record"))?;
            visit(name, record)
        })
    }

    /// Lists the calls in doubt. `boot` names the engine, if any, whose started calls are simply running.
    pub fn unknown_calls(&self, boot: Option<u64>) -> Result<Vec<UnknownCall>> {
        let mut calls = Vec::new();
        self.unfinished(|name, ActionRecord { uid, .. }| {
            self.steps(uid, |id, bytes| {
                let StepRecord { step, history } = self.decode(bytes)?;
                // Those that were given up are in the table below.
                if let Step::Call(call) = step
                    && call.is_unknown(boot)
                    && !matches!(call.phase, CallPhase::Done(_))
                {
                    let since = history.last().map_or(0, |mark| mark.at);
                    calls.push(UnknownCall { name: name.clone(), uid, id, attempts: call.attempts, since });
                }
                Ok(())
            })
        })?;
        calls.extend(self.records(keys::UNKNOWN)?);
        // An orphan of an action that was resumed, or a call that was given up between the two scans, is in both.
        calls.sort_by(|a, b| (a.uid.0, &a.id).cmp(&(b.uid.0, &b.id)));
        calls.dedup_by(|a, b| a.uid == b.uid && a.id == b.id);
        Ok(calls)
    }

    /// The bytes in tables and write buffers.
    pub fn size(&self) -> u64 {
        self.property("rocksdb.live-sst-files-size") + self.property("rocksdb.cur-size-all-mem-tables")
    }

    pub fn estimated_records(&self) -> u64 {
        self.property("rocksdb.estimate-num-keys")
    }

    pub fn damaged(&self, detail: &str) -> Error {
        Error::Damaged { directory: self.directory.clone(), detail: detail.to_owned() }
    }

    fn property(&self, name: &str) -> u64 {
        self.db.property_int_value(name).ok().flatten().unwrap_or(0)
    }
}

pub(super) fn database_error(directory: &Path, error: &rocksdb::Error) -> Error {
    let (directory, detail) = (directory.to_owned(), error.to_string());
    match error.kind() {
        ErrorKind::Corruption | ErrorKind::NotFound => Error::Damaged { directory, detail },
        _ => Error::Io { directory, detail },
    }
}
