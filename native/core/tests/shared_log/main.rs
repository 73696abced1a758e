//! The shared log's rules, on a store in memory.

mod requests;
mod series;
mod simulation;
mod store;
mod subtask;

use std::cell::RefCell;

use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed, TestRunner},
};

use crate::simulation::Simulation;

/// `PROPTEST_CASES` asks for more.
const CASES: u32 = 600;

#[test]
fn no_acknowledged_commit_is_lost_however_file_operations_interleave() {
    let default = Config::default();
    let cases = default.cases.max(CASES);
    let config = Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..default };
    let unreached = RefCell::new(vec![
        "imported",
        "appended",
        "unfinished segment",
        "retried",
        "fenced",
        "out of reach",
        "cleaned up",
        "read",
    ]);
    let verdict = TestRunner::new(config).run(&any::<u64>().no_shrink(), |seed| {
        let reached = Simulation::run(seed);
        unreached.borrow_mut().retain(|wanted| !reached.contains(wanted));
        Ok(())
    });
    if let Err(failure) = verdict {
        panic!("{failure}");
    }
    assert_eq!(unreached.into_inner(), [""; 0], "the simulation is too tame");
}
