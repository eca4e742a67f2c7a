//! Turns a log, in whatever envelope it arrives, into commands and their output. No other module knows envelopes.

mod actions;
mod readthedocs;
mod stream;

use std::io::{self, Read};

use regex::Regex;

use crate::text::regex;

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Event<'a> {
    /// A line that a command printed, without colours, timestamp or line ending.
    Output(&'a str),
    /// A line of the command that is about to run.
    Command(&'a str),
    /// The front of this command's output is missing.
    FrontDropped,
    End(Exit),
    Checkout(&'a str),
    MergedInto(&'a str),
    TestMerge(&'a str),
    NotALog(&'static str),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Exit {
    #[default]
    Unknown,
    Failure,
    /// Killed, cancelled or still running.
    Interrupted,
    Skipped,
}

type Sink<'a> = dyn FnMut(Event<'_>) + 'a;

/// `line_starts` matches how the tools begin their lines, for a log that has lost its line breaks.
pub(crate) fn read(log: impl Read, line_starts: &Regex, sink: &mut Sink<'_>) -> io::Result<()> {
    let mut blocks = stream::Blocks::new(log);
    let mut envelope = Envelope::default();
    let opening = blocks.opening()?;
    if regex!(r"(?i)^\s*<(?:!doctype html|html|\?xml)").is_match(&opening) {
        sink(Event::NotALog("a web page"));
        return Ok(());
    }
    if readthedocs::is_json(&opening) {
        readthedocs::read_json(&blocks.rest()?, sink);
        return Ok(());
    }
    let mut is_first = true;
    while let Some((block, is_last)) = blocks.next()? {
        if std::mem::take(&mut is_first) && is_last && !block.trim().contains(['\n', '\r']) {
            stream::for_each_line(&restore_line_breaks(&block, line_starts), |line| envelope.line(line, sink));
        } else {
            stream::for_each_line(&block, |line| envelope.line(line, sink));
        }
    }
    envelope.readthedocs.finish(sink);
    Ok(())
}

#[derive(Default)]
struct Envelope {
    actions: actions::Envelope,
    readthedocs: readthedocs::Envelope,
}

impl Envelope {
    fn line(&mut self, line: &str, sink: &mut Sink<'_>) {
        if let Some(line) = self.actions.unwrap(without_stamp(line), sink) {
            self.readthedocs.line(line, sink);
        }
    }
}

/// Drops what a runner puts before each line: the time (Actions, GitLab, Jenkins), with the job and step before it in
/// the output of `gh run view --log`, or the step and seconds of a Docker build.
fn without_stamp(line: &str) -> &str {
    let line = line.trim_start_matches('\u{feff}');
    let may_have_one = matches!(line.as_bytes().first(), Some(b'0'..=b'9' | b'[' | b'#')) || line.contains('\t');
    let stamp = regex!(
        r"(?x)^(?: (?:[^\t]*\t[^\t]*\t\u{feff}?)? \[? [0-9]{4}-[0-9]{2}-[0-9]{2}[T\ ][0-9:]{8}(?:[.,][0-9]+)?Z? \]? (?:\ [0-9]{2}[OE][\ +]|\ |$)
              | \[[0-9]{2}:[0-9]{2}:[0-9]{2}\]\  | [0-9]{2}:[0-9]{2}:[0-9]{2}(?:\.[0-9]+)?\ \ ? )? (?:\#[0-9]+\ [0-9]+\.[0-9]+(?:\ |$))?"
    );
    may_have_one.then(|| line.get(stamp.find(line)?.end()..)).flatten().unwrap_or(line)
}

/// A browser's copy has a space for each line break.
fn restore_line_breaks(text: &str, line_starts: &Regex) -> String {
    let stamped = regex!(r" ([0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9:]{8}\.[0-9]{7}Z)");
    if stamped.is_match(text) {
        return stamped.replace_all(text, "\n$1").into_owned();
    }
    let text = readthedocs::restore_line_breaks(text);
    let mut restored = String::with_capacity(text.len());
    let mut copied = 0;
    for start in line_starts.find_iter(&text).map(|found| found.start()) {
        // After a colon comes the rest of a message, not another line.
        if let Some(line) =
            text.get(copied..start).and_then(|line| line.strip_suffix(' ')).filter(|line| !line.ends_with(':'))
        {
            restored.extend([line, "\n"]);
            copied = start;
        }
    }
    restored + text.get(copied..).unwrap_or_default()
}
