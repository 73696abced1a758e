//! The only place where time and chance enter the engine.
#![allow(clippy::disallowed_methods)]

use std::{
    sync::atomic::{AtomicU64, Ordering},
    time::{SystemTime, UNIX_EPOCH},
};

use uuid::Uuid;

use crate::types::{Millis, Uid};

/// The wall clock, which a simulation can move ahead or stop.
pub struct Clock {
    offset: AtomicU64,
    /// Zero while the clock runs.
    stopped_at: AtomicU64,
}

impl Clock {
    pub fn new(offset: Millis) -> Self {
        Self { offset: AtomicU64::new(offset), stopped_at: AtomicU64::new(0) }
    }

    pub fn stop_at(&self, time: Millis) {
        self.stopped_at.store(time.max(1), Ordering::Relaxed);
    }

    pub fn now(&self) -> Millis {
        if let time @ 1.. = self.stopped_at.load(Ordering::Relaxed) {
            return time;
        }
        let wall = SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis() as Millis);
        wall.saturating_add(self.offset.load(Ordering::Relaxed))
    }

    /// Returns the new offset.
    pub fn skip_to(&self, time: Millis) -> Millis {
        let offset = self.offset.load(Ordering::Relaxed).saturating_add(time.saturating_sub(self.now()));
        self.offset.store(offset, Ordering::Relaxed);
        offset
    }
}

pub fn new_uid() -> Uid {
    Uid(Uuid::now_v7().as_u128())
}

pub fn new_boot() -> u64 {
    Uuid::new_v4().as_u64_pair().1
}
