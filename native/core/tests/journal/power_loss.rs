//! One traced run gives every state in which a power loss could have left the disk. Each must recover.

use crate::{
    disk::{Disk, JOURNAL, on_a_watched_disk},
    trace::{Entry, Loss, Model},
};
use crate::{
    files,
    orders::{Trouble, World, config},
    stride,
};

const VALUE_BYTES: usize = 3_000;
const BOOTS: u64 = 4;
const ORDERS_PER_BOOT: u64 = 5;

/// Recovers what a power loss leaves of the model, and runs the orders to their end in the world as it then was.
pub fn recover(model: &Model, loss: Loss, value_bytes: usize, orders: u64) -> Result<(), Trouble> {
    let volume = files::write(&model.files(loss));
    World::new(value_bytes, &model.facts).complete(&volume.path().join(JOURNAL), 0..orders)
}

/// Every boot but the last is killed in mid-flight, so that power is lost during recovery too.
fn traced_run(disk: &Disk) -> Vec<Entry> {
    let world = disk.world(VALUE_BYTES);
    for boot in 1..BOOTS {
        let engine = world.open(config(&disk.journal())).unwrap();
        world.drive(&engine, 0..boot * ORDERS_PER_BOOT, 2).unwrap();
        engine.abandon();
    }
    world.complete(&disk.journal(), 0..BOOTS * ORDERS_PER_BOOT).unwrap();
    disk.trace()
}

/// Returns what went wrong at the chosen points, and how many recoveries were tried.
fn troubles(trace: &[Entry], chosen: impl Fn(usize) -> Vec<Loss>) -> (Vec<(usize, Loss, Trouble)>, usize) {
    let mut model = Model::after(&[]);
    let (mut troubles, mut tried) = (Vec::new(), 0);
    for (point, entry) in trace.iter().enumerate() {
        model.apply(entry);
        // One more than have been heard of, to show that the journal takes new work.
        let orders = model.facts.iter().map(|fact| fact.order() + 1).max().unwrap_or(0) + 1;
        for loss in chosen(point) {
            tried += 1;
            troubles.extend(recover(&model, loss, VALUE_BYTES, orders).err().map(|trouble| (point, loss, trouble)));
        }
    }
    (troubles, tried)
}

fn assert_recovers(trace: &[Entry], chosen: impl Fn(usize) -> Vec<Loss>) {
    let (troubles, tried) = troubles(trace, chosen);
    for (point, loss, trouble) in &troubles {
        eprintln!("At point {point}, losing {loss:?}: {trouble}");
    }
    eprintln!("{} of {tried} recoveries failed, at {} points", troubles.len(), trace.len());
    assert!(tried > 0 && troubles.is_empty());
}

fn every_loss(point: usize) -> Vec<Loss> {
    vec![Loss::Nothing, Loss::Everything, Loss::Torn(point as u64), Loss::Torn(!point as u64)]
}

/// The moments at which most is at stake: something has just left the process.
fn after_facts(trace: &[Entry], stride: usize) -> impl Fn(usize) -> Vec<Loss> {
    let facts = (0..trace.len()).filter(|&point| matches!(trace[point], Entry::Fact(_)));
    let points: Vec<_> = facts.step_by(stride).collect();
    move |point| Vec::from_iter(points.contains(&point).then_some(Loss::Everything))
}

#[test]
fn trace_accounts_for_every_byte_and_has_flushes_and_compactions() {
    on_a_watched_disk(|disk| {
        let trace = traced_run(disk);
        let (mut modelled, mut real) = (Model::after(&trace).files(Loss::Nothing), files::read(&disk.volume()));
        // RocksDB's diagnostics go through stdio, which the shim does not see.
        for files in [&mut modelled, &mut real] {
            files.retain(|path, _| !path.to_string_lossy().contains("LOG"));
        }
        assert!(modelled == real, "the shim misses a system call: {:?} and {:?}", modelled.keys(), real.keys());
        let created = |end| {
            trace.iter().filter(|entry| matches!(entry, Entry::Create { path, .. } if path.ends_with(end))).count()
        };
        assert!(created(".log") > BOOTS as usize, "no write buffer was filled");
        assert!(created(".sst") > files::named(&real, ".sst").len(), "no table was compacted");
    });
}

#[test]
fn whatever_has_left_the_process_was_durable_first() {
    on_a_watched_disk(|disk| {
        let trace = traced_run(disk);
        assert_recovers(&trace, after_facts(&trace, stride(2)));
    });
}

#[test]
fn torn_writes_at_any_point_repeat_nothing_and_lose_nothing() {
    on_a_watched_disk(|disk| {
        let step = stride(5);
        assert_recovers(&traced_run(disk), |point| match step {
            1 => every_loss(point),
            _ => Vec::from_iter(point.is_multiple_of(step).then_some(Loss::Torn(point as u64))),
        });
    });
}

#[test]
fn crash_during_creation_leaves_a_directory_that_opens() {
    on_a_watched_disk(|disk| {
        drop(disk.world(VALUE_BYTES).open(config(&disk.journal())).unwrap());
        assert_recovers(&disk.trace(), |point| every_loss(point).into_iter().step_by(stride(2)).collect());
    });
}

/// The negative control: the same check must fail once the sync before a call's start does nothing.
#[test]
fn check_catches_a_log_that_is_not_synced() {
    on_a_watched_disk(|disk| {
        disk.fail("lying", 0);
        let trace = traced_run(disk);
        let (troubles, _) = troubles(&trace, after_facts(&trace, 4));
        let caught = |(_, _, trouble): &(_, _, _)| matches!(trouble, Trouble::Repeated(_) | Trouble::Lost(_));
        assert!(troubles.iter().any(caught), "{troubles:?}");
    });
}
