//! Keeps to a service's published rate limit, which is in real time whatever `poll-interval` says.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::time::Duration;

use tokio::time::{Instant, sleep_until};

pub(crate) const MINUTE: Duration = Duration::from_secs(60);

/// Allows at most `requests` requests in any one `period`.
pub(crate) struct RateLimit {
    requests: usize,
    period: Duration,
    /// The times of the latest requests, oldest first.
    turns: RefCell<VecDeque<Instant>>,
}

impl RateLimit {
    pub(crate) fn new(requests: usize, period: Duration) -> Self {
        Self { requests, period, turns: RefCell::default() }
    }

    pub(crate) async fn wait_for_turn(&self) {
        sleep_until(self.reserve(Instant::now())).await;
    }

    /// Takes a turn if one is free right now.
    pub(crate) fn try_turn(&self) -> bool {
        let now = Instant::now();
        self.next_turn(now) == now && self.reserve(now) == now
    }

    fn reserve(&self, now: Instant) -> Instant {
        let turn = self.next_turn(now);
        let mut turns = self.turns.borrow_mut();
        if turns.len() == self.requests {
            turns.pop_front();
        }
        turns.push_back(turn);
        turn
    }

    fn next_turn(&self, now: Instant) -> Instant {
        let turns = self.turns.borrow();
        match turns.front() {
            Some(oldest) if turns.len() == self.requests => now.max(*oldest + self.period),
            _ => now,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn requests_beyond_the_limit_wait_until_the_oldest_has_left_the_period() {
        let (limit, start) = (RateLimit::new(2, MINUTE), Instant::now());
        let turns = [0, 10, 20, 30, 200].map(|second| limit.reserve(start + Duration::from_secs(second)) - start);
        assert_eq!(turns.map(|turn| turn.as_secs()), [0, 10, 60, 70, 200]);
    }
}
