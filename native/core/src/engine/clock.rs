//! The only place where time and chance enter the engine.
#![allow(clippy::disallowed_methods)]

use std::{
    sync::atomic::{AtomicU64, Ordering},
    time::{SystemTime, UNIX_EPOCH},
};

use uuid::Uuid;

use crate::types::{Millis, Uid};

/// The wall clock, or a simulation's, which moves only when it is set.
pub struct Clock {
    simulated: Option<AtomicU64>,
}

impl Clock {
    pub fn new(simulated: Option<Millis>) -> Self {
        Self { simulated: simulated.map(AtomicU64::new) }
    }

    pub fn now(&self) -> Millis {
        match &self.simulated {
            Some(time) => time.load(Ordering::Relaxed),
            None => SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis() as Millis),
        }
    }

    /// Does nothing to the wall clock.
    pub fn set(&self, now: Millis) {
        if let Some(time) = &self.simulated {
            time.store(now, Ordering::Relaxed);
        }
    }
}

pub fn new_uid() -> Uid {
    Uid(Uuid::now_v7().as_u128())
}

pub fn new_boot() -> u64 {
    Uuid::new_v4().as_u64_pair().1
}
