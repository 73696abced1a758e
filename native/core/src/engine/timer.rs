//! The thread that keeps time, and that stands in for a driver which is busy running an action.

use std::{sync::atomic::Ordering::SeqCst, time::Duration};

use tokio::time::{Instant, timeout_at};

use super::{Core, Scheduler};

const TICK: Duration = Duration::from_millis(4);
/// Deadlines are wall-clock times, and the wall clock can jump.
const LONGEST_SLEEP: Duration = Duration::from_secs(10);

/// Runs until the engine has failed or is closed.
pub(super) async fn run(core: &Core) {
    let hub = &core.hub;
    let mut tick_at = None;
    while hub.check().is_ok() {
        // From here and not under the scheduler's lock, because interrupting runs the user's code.
        while let Some((node, job)) = hub.interrupts.pop() {
            hub.host.interrupt(node, job);
        }
        if hub.tick_wanted.load(SeqCst) {
            tick_at.get_or_insert_with(|| Instant::now() + TICK);
        }
        let until_due = Duration::from_millis(hub.timer_due.load(SeqCst).saturating_sub(hub.clock.now()));
        let due = Instant::now() + until_due.min(LONGEST_SLEEP);
        let wake_at = tick_at.map_or(due, |tick| due.min(tick));
        if wake_at <= Instant::now() || timeout_at(wake_at, hub.timer.notified()).await.is_err() {
            tick_at = None;
            hub.tick_wanted.store(false, SeqCst);
            // A failure is kept in the hub, and ends the loop.
            let _ = core.with_scheduler(Scheduler::tick);
        }
    }
}
