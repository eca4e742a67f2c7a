//! The runtime in which requests are made, and the signals that end it.

use std::time::Duration;

use anyhow::{Context, anyhow};

/// Runs a command that uses the network, until it ends or the process is told to.
pub(crate) fn until_interrupted<T>(command: impl Future<Output = anyhow::Result<T>>) -> anyhow::Result<T> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .context("cannot start the runtime for network requests")?;
    let result = runtime.block_on(async {
        tokio::select! {
            biased;
            // A cancelled run must write no check, since that could hide the check of the run that replaced it.
            Ok(()) = interruption() => Err(anyhow!("interrupted before the end")),
            result = command => result,
        }
    });
    // A name lookup cannot be cancelled, and is not waited for.
    runtime.shutdown_timeout(Duration::ZERO);
    result
}

/// As a container's first process, the program ignores any signal that it does not ask for.
async fn interruption() -> std::io::Result<()> {
    #[cfg(unix)]
    {
        let mut terminate = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate())?;
        tokio::select! {
            interrupt = tokio::signal::ctrl_c() => interrupt,
            _ = terminate.recv() => Ok(()),
        }
    }
    #[cfg(not(unix))]
    tokio::signal::ctrl_c().await
}
