//! `pawl verify`

use std::path::Path;

use pawl_core::journal::{Reader, snapshot::Snapshot, verify};
use serde::Serialize;

use super::document;
use crate::{
    output::{Output, counted, progress},
    problem::Result,
    source::{Source, Store},
};

#[derive(Serialize)]
struct Verified {
    records: u64,
}

pub fn run(path: &Path, out: &mut Output) -> Result<()> {
    let source = Source::of(path, Store::open(path, Snapshot::hold)?)?;
    let records = match &source.store {
        Store::Journal(snapshot) => journal(snapshot)?,
        // The rest of an action can be in a checkpoint, so its records need not refer to one another.
        Store::Log(log) => records(&log.journal)?,
    };
    out.either(&document(&source, Verified { records }), |out| {
        out.line(&format!("{} is intact: {}.", source.about.directory, counted(records, "record")))
    })
}

pub fn journal(journal: &Reader) -> Result<u64> {
    let records = records(journal)?;
    let bar = progress::counter("Checking actions");
    verify::references(journal, || bar.inc(1))?;
    Ok(records)
}

fn records(journal: &Reader) -> Result<u64> {
    let bar = progress::bar("Checking records", journal.estimated_records());
    Ok(verify::records(journal, || bar.inc(1))?)
}
