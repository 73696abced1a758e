//! A fault at each operation of a run in turn: the engine stops and names it, and once it is mended nothing is lost.

use pawl_core::error::Error;

use crate::{
    disk::{Disk, on_a_watched_disk},
    power_loss::recover,
    trace::{Entry, Loss, Model},
};
use crate::{files, orders::Trouble, stride};

/// Large enough to fill a write buffer, so that faults hit RocksDB's background work too.
const VALUE_BYTES: usize = 9_000;
const ORDERS: u64 = 3;

fn fail_each_operation(disk: &Disk, fault: &str, cause: &str, stride: usize) {
    let (mut tried, mut stops) = (0, 0);
    for passes in (0..).step_by(stride) {
        let case = format!("{fault} after {passes} operations");
        disk.erase();
        let world = disk.world(VALUE_BYTES);
        disk.fail(fault, passes);
        // Creating, running, recovering and running again.
        let ended = world.complete(&disk.journal(), 0..1).and_then(|()| world.complete(&disk.journal(), 0..ORDERS));
        disk.mend();
        let trace = disk.trace();
        if !trace.iter().any(|entry| matches!(entry, Entry::ChangeFailed | Entry::SyncFailed { .. })) {
            ended.unwrap();
            break;
        }
        tried += 1;
        match ended {
            Err(Trouble::Engine(Error::Io { directory, detail })) => {
                assert!(directory == disk.journal() && detail.contains(cause), "{case}: {detail}");
                stops += 1;
            }
            // A fault in housekeeping, or after the last write, need not stop anything.
            other => other.unwrap_or_else(|trouble| panic!("{case}: {trouble}")),
        }
        recover(&Model::after(&trace), Loss::Everything, VALUE_BYTES, ORDERS)
            .unwrap_or_else(|trouble| panic!("{case}, then power loss: {trouble}"));
        world.complete(&disk.journal(), 0..ORDERS).unwrap_or_else(|trouble| panic!("{case}, then mended: {trouble}"));
        recover(&Model::after(&disk.trace()), Loss::Everything, VALUE_BYTES, ORDERS)
            .unwrap_or_else(|trouble| panic!("{case}, then mended, then power loss: {trouble}"));
    }
    eprintln!("{fault}: {stops} of {tried} faults stopped the engine");
    assert!(stops > tried / 2);
}

#[test]
fn full_disk_stops_the_engine_and_loses_nothing() {
    on_a_watched_disk(|disk| fail_each_operation(disk, "full", "No space left on device", stride(5)));
}

#[test]
fn failed_sync_stops_the_engine_and_loses_nothing() {
    on_a_watched_disk(|disk| fail_each_operation(disk, "sync", "Input/output error", stride(2)));
}

#[test]
fn disk_that_turns_read_only_stops_the_engine_and_loses_nothing() {
    on_a_watched_disk(|disk| fail_each_operation(disk, "readonly", "Read-only file system", stride(7)));
}

#[test]
fn journal_that_cannot_be_written_is_refused_with_the_cause() {
    on_a_watched_disk(|disk| {
        let world = disk.world(VALUE_BYTES);
        world.complete(&disk.journal(), 0..1).unwrap();
        let before = files::read(&disk.volume());
        for (fault, cause) in [("readonly", "Read-only file system"), ("denied", "Permission denied")] {
            disk.fail(fault, 0);
            let refusal = world.complete(&disk.journal(), 0..ORDERS).unwrap_err().to_string();
            disk.mend();
            assert!(refusal.contains(cause) && refusal.contains(disk.journal().to_str().unwrap()), "{refusal}");
            assert!(files::read(&disk.volume()) == before);
        }
        world.complete(&disk.journal(), 0..ORDERS).unwrap();
    });
}
