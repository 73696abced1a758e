//! Times, always in UTC, and the spans between them.

use std::{
    fmt,
    time::{Duration, SystemTime, UNIX_EPOCH},
};

use pawl_core::types::Millis;
use serde::{Serialize, Serializer};

/// The end of the year 9999, where RFC 3339 ends. A deadline that means never lies beyond.
const LAST: Millis = 253_402_300_799_999;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Time(pub Millis);

impl Time {
    #[allow(clippy::disallowed_methods)] // This is the command's one clock.
    pub fn now() -> Self {
        Self(SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis() as Millis))
    }

    /// Returns the time since `earlier`, in its two largest units.
    pub fn since(self, earlier: Self) -> String {
        const UNITS: [(&str, Millis); 4] = [("d", 86_400_000), ("h", 3_600_000), ("m", 60_000), ("s", 1_000)];
        let span = self.0.saturating_sub(earlier.0);
        match UNITS.windows(2).find(|pair| span >= pair[0].1) {
            Some(&[(large, size), (small, part)]) => format!("{}{large}{:02}{small}", span / size, span % size / part),
            _ if span >= 1_000 => format!("{}.{}s", span / 1_000, span % 1_000 / 100),
            _ => format!("{span}ms"),
        }
    }
}

impl fmt::Display for Time {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        humantime::format_rfc3339_millis(UNIX_EPOCH + Duration::from_millis(self.0.min(LAST))).fmt(formatter)
    }
}

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
