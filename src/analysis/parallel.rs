//! Work whose parts do not wait for each other, such as the base and the head.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// Does both at once, or one after the other where no thread can be had.
pub(crate) fn both<A: Send, B>(first: impl Fn() -> A + Sync, second: impl FnOnce() -> B) -> (A, B) {
    thread::scope(|scope| {
        let helper = thread::Builder::new().spawn_scoped(scope, &first);
        let second = second();
        match helper {
            Ok(helper) => (helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), second),
            Err(_) => (first(), second),
        }
    })
}

/// Does the same work for every item, on all cores. The results are in the order of the items.
pub(crate) fn map<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    /// Starting a thread costs about as much as the work on this many items.
    const MIN_ITEMS_PER_THREAD: usize = 16;
    let next = AtomicUsize::new(0);
    let take_turns = || {
        let positions = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        positions.map_while(|position| Some((position, work(items.get(position)?)))).collect::<Vec<_>>()
    };
    let threads = thread::available_parallelism().map_or(1, usize::from).min(items.len() / MIN_ITEMS_PER_THREAD);
    let mut results = thread::scope(|scope| {
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, take_turns).ok();
        let helpers: Vec<_> = (1..threads).filter_map(spawn).collect();
        let mut results = take_turns();
        for helper in helpers {
            results.extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    });
    results.sort_unstable_by_key(|(position, _)| *position);
    results.into_iter().map(|(_, result)| result).collect()
}
