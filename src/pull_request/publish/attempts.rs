//! How a write to GitHub is repeated when its answer gets lost.

use std::time::Duration;

/// How often a write is tried while its answer gets lost.
pub(super) const MAX_ATTEMPTS: u32 = 4;

/// GitHub may still be applying a write when it gives up answering.
pub(super) const PAUSE_AFTER_LOST_ANSWER: Duration = Duration::from_secs(2);
