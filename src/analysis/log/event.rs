//! The events that are read from a log, and the trait that receives them.

use std::io;

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Event<'a> {
    /// The block of text that holds the next lines. Searching the block once is faster than searching each line.
    Ahead(&'a str),
    /// The next lines were held back from an earlier block, so they are not part of the last `Ahead`.
    Backlog,
    /// A line that a command printed, without colours, prefix or line ending.
    Output(&'a str),
    /// A line of the command that is about to run.
    Command(&'a str),
    /// The front of this command's output is missing.
    FrontDropped,
    End(Status),
    Checkout(&'a str),
    MergedInto(&'a str),
    TestMerge(&'a str),
    NotALog(&'static str),
}

/// How a command ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Status {
    #[default]
    Unknown,
    Failed,
    /// Killed, cancelled or still running.
    Interrupted,
    Skipped,
}

pub(crate) trait Sink {
    fn take(&mut self, event: Event<'_>);

    /// Called after each block. An error ends the reading.
    fn check(&self) -> io::Result<()>;
}
