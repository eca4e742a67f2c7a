//! Signals that ask the program to stop. They only set a flag, so the program stops between two steps and cleans up.

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result, ensure};
use signal_hook::consts::signal;

static IS_INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// From now on, a signal makes [`check`] fail instead of ending the process.
pub(crate) fn watch() -> Result<()> {
    for signal in signals() {
        signal_hook::flag::register(signal, IS_INTERRUPTED.clone()).context("cannot watch for signals")?;
    }
    Ok(())
}

pub(crate) fn check() -> Result<()> {
    ensure!(!IS_INTERRUPTED.load(Ordering::SeqCst), "interrupted before the end");
    Ok(())
}

/// Those that end a process by default and do not report a fault in it.
#[cfg(unix)]
fn signals() -> Vec<c_int> {
    use signal::{SIGALRM, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGVTALRM, SIGXCPU, SIGXFSZ};

    let mut signals = vec![SIGINT, SIGTERM, SIGQUIT, SIGUSR1, SIGUSR2, SIGALRM, SIGVTALRM, SIGXCPU, SIGXFSZ];
    if !is_ignored(SIGHUP) {
        signals.push(SIGHUP);
    }
    signals
}

#[cfg(not(unix))]
fn signals() -> Vec<c_int> {
    vec![signal::SIGINT, signal::SIGTERM, signal::SIGBREAK]
}

/// `nohup` starts a program with a signal ignored, and a handler would undo that. Only Linux tells in this way.
#[cfg(unix)]
fn is_ignored(signal: c_int) -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    mask.is_some_and(|mask| (mask >> (signal - 1)) & 1 == 1)
}
