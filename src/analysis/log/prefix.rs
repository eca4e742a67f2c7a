//! What other programs put before each line of a docs tool: `[INFO] `, `docs-1  | `, `site:docs: `, a clock.
//!
//! No list of prefixes could be whole, and some tools begin their own lines in the same ways. So a prefix is learned:
//! it is what stands before a line that is plainly a docs tool's. It then comes off every line that has it.

use std::io;

use regex::Regex;

use super::event::{Event, Sink};
use crate::analysis::text::regex;

/// Programs that run side by side each have a prefix of their own.
const MAX_PREFIXES: usize = 16;
const MAX_PREFIX_BYTES: usize = 200;

/// Passes events on, with the prefixes taken off the output.
pub(super) struct Unprefixed<'a, S> {
    sink: &'a mut S,
    line_starts: &'a Regex,
    /// The prefixes that were learned from the current command, oldest first.
    prefixes: Vec<Prefix>,
    /// The first bytes of the last docs tool's line that had no prefix. Most lines of a long log begin like the line
    /// before, and need no search.
    bare_opening: Option<[u8; 16]>,
}

struct Prefix {
    /// The prefix as it was first seen, without the white space after it.
    sample: String,
    /// The least white space that has followed it. Any more is the tool's own indentation.
    padding: usize,
}

impl<S: Sink> Sink for Unprefixed<'_, S> {
    #[inline(always)]
    fn take(&mut self, event: Event<'_>) {
        match event {
            Event::Output(line) if !self.is_plainly_bare(line) => {
                let line = self.strip(line);
                self.sink.take(Event::Output(line));
            }
            Event::End(_) => {
                self.prefixes.clear();
                self.sink.take(event);
            }
            _ => self.sink.take(event),
        }
    }

    fn check(&self) -> io::Result<()> {
        self.sink.check()
    }
}

impl<'a, S> Unprefixed<'a, S> {
    pub(super) fn new(sink: &'a mut S, line_starts: &'a Regex) -> Self {
        Self { sink, line_starts, prefixes: Vec::new(), bare_opening: None }
    }

    #[inline(always)]
    fn is_plainly_bare(&self, line: &str) -> bool {
        line.starts_with('/') || self.bare_opening.is_some_and(|opening| line.as_bytes().starts_with(&opening))
    }

    fn strip<'l>(&mut self, line: &'l str) -> &'l str {
        let known = self.prefixes.iter_mut().filter_map(|prefix| prefix.strip(line)).min_by_key(|rest| rest.len());
        let front_of = |text: &'l str| text.get(..self.line_starts.find(text)?.start());
        if let Some(rest) = known
            && front_of(rest).is_some_and(|front| front.trim().is_empty())
        {
            return rest;
        }
        let Some(front) = front_of(line).filter(|front| front.is_empty() || is_prefix(front)) else {
            return known.unwrap_or(line);
        };
        let rest = line.get(front.len()..).unwrap_or(line);
        // Forget the prefixes that matched this line wrongly. For example, Docusaurus' own `[INFO] [en] Creating …`
        // shows that Maven's prefix `[INFO] ` has ended.
        self.prefixes.retain(|prefix| prefix.after_sample(line).is_none());
        self.learn(front);
        self.bare_opening = if front.is_empty() { line.as_bytes().first_chunk().copied() } else { None };
        rest
    }

    /// Learns a prefix and each of its outer layers: from `docs-1  | [INFO] ` also `docs-1  | `. The inner program may
    /// leave some lines without its own prefix.
    fn learn(&mut self, front: &str) {
        let ends = regex!(r"\S+[ \t]*").find_iter(front).map(|word| word.end());
        for layers in ends.filter_map(|end| front.get(..end)).filter(|layers| is_prefix(layers)) {
            let sample = layers.trim_end();
            self.prefixes.push(Prefix { sample: sample.to_owned(), padding: layers.len() - sample.len() });
        }
        self.prefixes.drain(..self.prefixes.len().saturating_sub(MAX_PREFIXES));
    }
}

impl Prefix {
    fn strip<'l>(&mut self, line: &'l str) -> Option<&'l str> {
        let rest = self.after_sample(line)?;
        let text = rest.trim_start_matches([' ', '\t']);
        if text.is_empty() {
            return Some("");
        }
        let spaces = rest.len() - text.len();
        if spaces == 0 && self.padding > 0 {
            return None;
        }
        self.padding = self.padding.min(spaces);
        rest.get(self.padding..)
    }

    /// Clocks, levels and their alignment change from line to line, so `[  9s] [INFO]` stands for `[ 10s] [ERROR]` too.
    fn after_sample<'l>(&self, line: &'l str) -> Option<&'l str> {
        let (mut sample, mut line) = (self.sample.as_str(), line);
        while let Some((expected, rest)) = first_piece(sample) {
            (sample, line) = (rest, first_piece(line).filter(|(found, _)| *found == expected)?.1);
        }
        Some(line)
    }
}

/// The first character after any spaces, with `0` for a whole number and `A` for a run of capitals, and what follows.
fn first_piece(text: &str) -> Option<(char, &str)> {
    let mut characters = text.trim_start_matches(' ').chars();
    Some(match characters.next()? {
        '0'..='9' => ('0', characters.as_str().trim_start_matches(|next: char| next.is_ascii_digit())),
        'A'..='Z' => ('A', characters.as_str().trim_start_matches(|next: char| next.is_ascii_uppercase())),
        other => (other, characters.as_str()),
    })
}

/// A prefix ends in a separator or a time. A line of progress that a warning interrupted (`checking... `) is not a
/// prefix.
fn is_prefix(front: &str) -> bool {
    // `[INFO] `, `site:docs: `, `docs-1  | `, `manual> `, `12.345 `, `2:07:01 PM `, and MSBuild's `2>`
    let ending = regex!(r"(?:[\]:|│┃>»›]|[0-9][:.,][0-9]+(?:[Zs]| [AP]M)?)[ \t]+$|\S\t$|^ *[0-9]+>$");
    front.len() <= MAX_PREFIX_BYTES && ending.is_match(front) && !front.contains("...")
}

/// Drops the time that a runner puts before each line, its own lines included: Actions, GitLab, Jenkins. In the output
/// of `gh run view --log` the job and step come before it, and in a Docker build the step and its seconds after it.
pub(super) fn without_stamp(line: &str) -> &str {
    let line = line.trim_start_matches('\u{feff}');
    if !matches!(line.as_bytes().first(), Some(b'0'..=b'9' | b'[' | b'#')) && !line.contains('\t') {
        return line;
    }
    let stamp = regex!(
        r"(?x)^(?:
            # docs ⇥ Build ⇥ 2026-01-02T03:04:05.678Z 01O
            (?:[^\t]*\t[^\t]*\t\u{feff}?)?
            \[? [0-9]{4}-[0-9]{2}-[0-9]{2}[T\ ][0-9:]{8}(?:[.,][0-9]+)?Z? \]? (?:\ [0-9]{2}[OE][\ +]|\ |$)
            # [03:04:05] or 03:04:05.678
            | \[[0-9]{2}:[0-9]{2}:[0-9]{2}\]\  | [0-9]{2}:[0-9]{2}:[0-9]{2}(?:\.[0-9]+)?\ \ ?
        )?
        # #12 3.456
        (?:\#[0-9]+\ [0-9]+\.[0-9]+(?:\ |$))?"
    );
    stamp.find(line).and_then(|stamp| line.get(stamp.end()..)).unwrap_or(line)
}
