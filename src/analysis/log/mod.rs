//! Turns a log into commands and their output.
//!
//! An envelope is what a service such as GitHub Actions, Docker or Read the Docs prints around a command's output. No
//! other module knows about envelopes or line prefixes.

mod actions;
mod docker;
mod event;
mod prefix;
mod readthedocs;
mod stream;
#[cfg(test)]
mod tests;

use std::io::{self, Read};

use regex::Regex;

pub(crate) use self::event::{Event, Sink, Status};
use crate::analysis::text::{compile, regex};

/// `line_starts` matches how the docs tools begin their lines. That shows where a prefix ends, and where the lines were
/// in a log that has lost its line breaks.
pub(crate) fn read(log: impl Read, line_starts: &Regex, sink: &mut impl Sink) -> io::Result<()> {
    let sink = &mut prefix::Unprefixed::new(sink, line_starts);
    let mut blocks = stream::BlockReader::new(log)?;
    let mut envelope = Envelopes::default();
    let opening = blocks.opening()?;
    if let Some(what) = other_format(&opening) {
        sink.take(Event::NotALog(what));
        return Ok(());
    }
    if readthedocs::is_json(&opening) {
        readthedocs::read_json(&blocks.rest()?, sink);
        return sink.check();
    }
    let mut is_first = true;
    while let Some((block, is_last)) = blocks.next()? {
        if std::mem::take(&mut is_first) && is_last && !block.trim().contains(['\n', '\r']) {
            envelope.block(&restore_line_breaks(&stream::plain(&block), line_starts), sink);
        } else {
            envelope.block(&block, sink);
        }
        sink.check()?;
    }
    envelope.actions.close_group(sink);
    envelope.readthedocs.finish(sink);
    Ok(())
}

/// What kind of file starts with `opening`, if it is clearly not a log.
fn other_format(opening: &str) -> Option<&'static str> {
    // The header of an archive is full of control characters that no terminal uses. A log may hold a stray one.
    let is_binary = |byte: &u8| matches!(byte, 0..=6 | 0x10..=0x1a | 0x1c..=0x1f);
    if opening.bytes().take(512).filter(is_binary).count() >= 4 || opening.starts_with("%PDF-") {
        Some("an archive or another binary file")
    } else {
        regex!(r"(?i)^\s*<(?:!doctype html|html|\?xml)").is_match(opening).then_some("a web page")
    }
}

#[derive(Default)]
struct Envelopes {
    actions: actions::ActionsEnvelope,
    docker: docker::DockerEnvelope,
    readthedocs: readthedocs::ReadTheDocsEnvelope,
}

impl Envelopes {
    fn block(&mut self, text: &str, sink: &mut impl Sink) {
        let text = stream::plain(text);
        let has_tabs = memchr::memchr(b'\t', text.as_bytes()).is_some();
        sink.take(Event::Ahead(&text));
        for line in stream::lines(&text) {
            let line = actions::after_time(line).unwrap_or(line);
            if self.is_plain_output(line) && !(has_tabs && line.contains('\t')) {
                sink.take(Event::Output(line));
            } else if let Some(line) = self.actions.unwrap(prefix::without_stamp(line), sink)
                && !self.docker.is_repeat(line)
            {
                self.readthedocs.line(line, sink);
            }
        }
    }

    /// A fast path for nearly every line. No time stamp and no envelope's line starts with a small letter, a slash or a
    /// space.
    fn is_plain_output(&self, line: &str) -> bool {
        matches!(line.as_bytes().first(), Some(b'a'..=b'z' | b'/' | b' '))
            && self.actions.expects_output()
            && self.docker != docker::DockerEnvelope::Repeating
            && self.readthedocs.expects_output()
    }
}

/// Restores the line breaks of a log that was copied from a browser, where each line break became a space.
fn restore_line_breaks(text: &str, line_starts: &Regex) -> String {
    let stamped = regex!(r" ([0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9:]{8}\.[0-9]{7}Z)");
    if stamped.is_match(text) {
        return stamped.replace_all(text, "\n$1").into_owned();
    }
    let text = readthedocs::restore_line_breaks(text);
    // A level in brackets also starts a line, although it does not show which tool printed the line.
    let line_starts = compile(&format!(r"{line_starts}|\[(?i:info|warning|error)\] "));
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
