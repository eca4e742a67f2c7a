//! A side's warnings in comparable form: paths from the top of the repository, and each place once however many runs
//! report it.

mod checkout;

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

pub(crate) use self::checkout::Checkouts;
use self::checkout::FileNames;
use crate::build::{Build, ToolRun, runs, runs_by_build};
use crate::lines::Revision;
use crate::patch::Patch;
use crate::paths;
use crate::snapshot::Files;
use crate::tree::Version;
use crate::warning::{Kind, Reference, Warning};

/// A run, with its warnings as they stand once the sources and the side's other runs are taken into account.
pub(crate) struct Reporter<'a> {
    pub(crate) build: &'a Build,
    pub(crate) run: &'a ToolRun,
    warnings: Cow<'a, [Warning]>,
}

pub(crate) struct Entry<'a> {
    pub(crate) key: Key<'a>,
    pub(crate) warning: &'a Warning,
    /// The file that the tool names, from the top of the repository as far as that can be told.
    pub(crate) file: Option<Arc<str>>,
    pub(crate) reporter: &'a Reporter<'a>,
    other_reporters: Vec<&'a Reporter<'a>>,
}

/// What a warning says, without where.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct Key<'a> {
    pub(crate) tool: &'a str,
    /// `None` for a warning that is not about a reference.
    pub(crate) kind: Option<Kind>,
    pub(crate) text: Cow<'a, str>,
}

impl<'a> Entry<'a> {
    pub(crate) fn reference(&self) -> Option<&'a Reference> {
        self.warning.reference.as_ref()
    }

    pub(crate) fn reporters(&self) -> impl Iterator<Item = &'a Reporter<'a>> + '_ {
        [self.reporter].into_iter().chain(self.other_reporters.iter().copied())
    }

    /// As the tool names it, but without the folder of the checkout.
    pub(crate) fn target(&self) -> Option<&str> {
        let reference = self.reference()?;
        let is_shortened = paths::is_absolute(&reference.target) && !paths::is_absolute(&self.key.text);
        let is_same_file = is_shortened && paths::ends_with(&paths::normalise(&reference.target), &self.key.text);
        Some(if is_same_file && reference.kind == Kind::File { &self.key.text } else { &reference.target })
    }
}

pub(crate) fn reporters<'a>(builds: &'a [Build], files: &dyn Files) -> Vec<Reporter<'a>> {
    let reporters = runs_by_build(builds).map(|(build, run)| {
        let mut warnings = Cow::Borrowed(run.run.warnings.as_slice());
        if let Some(drop_echoes) = run.tool.drop_echoes.filter(|_| !warnings.is_empty()) {
            let others = runs(builds).filter(|other| other.name != run.name).flat_map(|other| &other.run.warnings);
            drop_echoes(warnings.to_mut(), &others.collect::<Vec<_>>());
        }
        if let Some(resolve) = run.tool.resolve {
            resolve(warnings.to_mut(), files);
        }
        Reporter { build, run, warnings }
    });
    reporters.collect()
}

/// `drift` leads from the head to the test merge, where the base branch may have renamed files.
pub(crate) fn entries<'a, V: Revision>(
    reporters: &'a [Reporter<'a>],
    checkouts: &Checkouts<'_>,
    version: &Version<'_, V>,
    drift: Option<&Patch>,
) -> Vec<Entry<'a>> {
    let mut entries = Vec::with_capacity(reporters.iter().map(|reporter| reporter.warnings.len()).sum());
    for reporter in reporters {
        let names = FileNames::new(&reporter.warnings, checkouts.root(reporter.build), version, drift);
        entries.extend(reporter.warnings.iter().map(|warning| {
            let text = match &warning.reference {
                Some(reference) => names.without_root(reference.identity()),
                None => gist(&warning.message).into(),
            };
            let kind = warning.reference.as_ref().map(|reference| reference.kind);
            let file = warning.origin.file.as_deref().and_then(|file| names.get(file));
            Entry {
                key: Key { tool: &reporter.run.name, kind, text },
                warning,
                file,
                reporter,
                other_reporters: Vec::new(),
            }
        }));
    }
    if reporters.len() > 1 { merged_across_runs(entries) } else { entries }
}

/// The second of two identical warnings in one run is the same place as the second in another run.
fn merged_across_runs(mut entries: Vec<Entry<'_>>) -> Vec<Entry<'_>> {
    struct Identical<'a> {
        first_reports: Vec<usize>,
        reporter: &'a Reporter<'a>,
        seen_in_run: usize,
    }
    let mut groups = HashMap::new();
    let mut repeats = Vec::new();
    for (position, entry) in entries.iter().enumerate() {
        let origin = &entry.warning.origin;
        let place = (&entry.key, &entry.file, origin.line, origin.column, &origin.owner);
        let new = || Identical { first_reports: Vec::new(), reporter: entry.reporter, seen_in_run: 0 };
        let group = groups.entry(place).or_insert_with(new);
        if !std::ptr::eq(group.reporter, entry.reporter) {
            (group.reporter, group.seen_in_run) = (entry.reporter, 0);
        }
        match group.first_reports.get(group.seen_in_run) {
            Some(&first) => repeats.push((position, first, entry.reporter)),
            None => group.first_reports.push(position),
        }
        group.seen_in_run += 1;
    }
    for &(_, first, reporter) in &repeats {
        if let Some(entry) = entries.get_mut(first) {
            entry.other_reporters.push(reporter);
        }
    }
    let mut repeats = repeats.iter().map(|&(position, ..)| position).peekable();
    entries
        .into_iter()
        .enumerate()
        .filter(|(position, _)| repeats.next_if_eq(position).is_none())
        .map(|(_, entry)| entry)
        .collect()
}

/// A message without what varies from build to build: folders, numbers, quotes, and a final `[category]`.
fn gist(message: &str) -> String {
    let tagged = message.strip_suffix(']').and_then(|rest| rest.rsplit_once(" ["));
    let text = tagged.filter(|(_, tag)| !tag.contains(' ')).map_or(message, |(text, _)| text);
    let mut gist = String::with_capacity(text.len());
    for token in text.split([' ', ':', '\t']) {
        let start = memchr::memrchr2(b'/', b'\\', token.as_bytes()).map_or(0, |slash| slash + 1);
        let word = token.get(start..).unwrap_or(token).trim_matches(|sign: char| sign.is_ascii_punctuation());
        if !word.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.') {
            gist.extend([word, " "]);
        }
    }
    gist
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_keeps_its_gist_in_another_checkout_and_version() {
        let old = gist("duplicate label a, other instance in /one/docs/b.rst:12");
        assert_eq!(old, gist("duplicate label 'a', other instance in /two/docs/b.rst:14 [label.duplicate]"));
        assert_ne!(old, gist("duplicate label a2, other instance in /one/docs/b.rst:12"));
    }
}
