//! Waiting for builds. All the waiting of one run shares the one time limit.

use std::cell::RefCell;
use std::time::{Duration, Instant};

use humantime::format_duration;

use super::stop::{Stop, StopResult};
use crate::net::Timing;

/// How long a build may take to appear.
const MAX_ABSENCE: Duration = Duration::from_secs(5 * 60);
/// How often to say that the wait goes on.
const REMINDER: Duration = Duration::from_secs(2 * 60);

pub(crate) struct Waiter {
    timing: Timing,
    max_absence: Duration,
    started: Instant,
    last_said: RefCell<Option<(String, Instant)>>,
}

impl Waiter {
    /// Starts the clock for `wait`. Without `expects_builds`, only a build that has begun is waited for.
    pub(crate) fn new(timing: Timing, expects_builds: bool) -> Self {
        let max_absence = if expects_builds { MAX_ABSENCE.min(timing.wait) } else { Duration::ZERO };
        Self { timing, max_absence, started: Instant::now(), last_said: RefCell::default() }
    }

    /// The interval for what is polled less often: four polls, or a minute by default. No rate limit depends on it.
    pub(super) fn long_interval(&self) -> Duration {
        self.timing.poll_interval.saturating_mul(4).min(Duration::from_secs(60))
    }

    /// How long to allow for a service's lists to show what has already happened.
    pub(super) fn grace(&self) -> Duration {
        self.long_interval().min(self.timing.wait / 2)
    }

    /// Sleeps for one interval, or fails if the time is up.
    pub(super) async fn pause(&self, awaited: &Awaited) -> StopResult<()> {
        if self.sleep_within(self.timing.wait, &awaited.what).await {
            return Ok(());
        }
        let Awaited { what, remedy } = awaited;
        Err(Stop::Inconclusive(format!(
            "Gave up waiting for {what} after {}. {remedy}",
            format_duration(self.timing.wait)
        )))
    }

    pub(super) async fn pause_for_absent(&self, awaited: &Awaited) -> StopResult<()> {
        if self.sleep_within(self.max_absence, &format!("{} to appear", awaited.what)).await {
            return Ok(());
        }
        let within = match self.max_absence {
            Duration::ZERO => String::new(),
            limit => format!(" within {}", format_duration(limit)),
        };
        Err(Stop::Inconclusive(format!("There was no sign of {}{within}. {}", awaited.what, awaited.remedy)))
    }

    async fn sleep_within(&self, limit: Duration, what: &str) -> bool {
        let left = limit.saturating_sub(self.started.elapsed());
        if left.is_zero() {
            return false;
        }
        if self.last_said.borrow().as_ref().is_none_or(|(said, at)| said != what || at.elapsed() >= REMINDER) {
            let rounded = Duration::from_secs(left.as_secs().saturating_add(1));
            tracing::info!("waiting for {what} (for at most {})", format_duration(rounded.min(limit)));
            self.last_said.replace(Some((what.to_owned(), Instant::now())));
        }
        tokio::time::sleep(self.timing.poll_interval.min(left)).await;
        true
    }
}

impl Awaited {
    /// A build that has begun, and needs only time.
    pub(super) fn running(what: String) -> Self {
        Self { what, remedy: "Run the check again when it has finished, or raise `wait`.".to_owned() }
    }
}

pub(super) struct Awaited {
    /// Completes "waiting for …".
    pub(super) what: String,
    /// A sentence on what to do if it never comes.
    pub(super) remedy: String,
}
