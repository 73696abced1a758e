//! Lets the driver stay awake for a call that is about to return.

use std::{
    hint, thread,
    time::{Duration, Instant},
};

/// About what it takes to wake a worker and then the driver again.
const LONGEST: Duration = Duration::from_micros(150);
/// Calls that take their time cost one spin in this many.
const PAUSE: u32 = 32;

pub(super) struct Spin {
    has_spare_core: bool,
    /// A single miss is forgiven, since any thread can be held up.
    missed: bool,
    to_skip: u32,
}

impl Spin {
    pub fn new() -> Self {
        let has_spare_core = thread::available_parallelism().is_ok_and(|cores| cores.get() > 1);
        Self { has_spare_core, missed: false, to_skip: 0 }
    }

    /// Waits very briefly for `ready`, unless that has been in vain of late.
    pub fn until(&mut self, ready: impl Fn() -> bool) {
        if !self.has_spare_core || self.to_skip > 0 {
            self.to_skip = self.to_skip.saturating_sub(1);
            return;
        }
        let began = Instant::now();
        while !ready() {
            if began.elapsed() > LONGEST {
                self.to_skip = if std::mem::replace(&mut self.missed, true) { PAUSE } else { 0 };
                return;
            }
            hint::spin_loop();
        }
        self.missed = false;
    }
}
