//! A warning together with the place in the sources that it is about.

use std::ops::Range;

use crate::analysis::model::lines::Line;
use crate::analysis::model::warning::Kind;
use crate::analysis::normalize::Entry;
use crate::analysis::repo::patch::Patch;
use crate::analysis::repo::{Revision, SourceFile, Tree};

/// An entry and its true place in revision `V`.
pub(crate) struct Placed<'a, V> {
    pub(crate) entry: &'a Entry<'a>,
    pub(crate) path: Option<&'a str>,
    /// The reference's own line if the reference was found. Otherwise the best guess from the line that the tool
    /// printed.
    pub(crate) line: Option<Line<V>>,
    /// The line of the named file that the tool printed.
    pub(crate) printed: Option<Line<V>>,
    pub(crate) spot: Option<Spot<'a>>,
    /// Another entry stands for the same place.
    pub(crate) is_repeat: bool,
    /// The sources do not define the object whose documentation holds the reference. That happens for inherited
    /// members.
    pub(crate) lacks_owner: bool,
    /// Only the test merge has the printed line, so the head's text cannot hold the reference.
    pub(super) is_only_in_merge: bool,
}

/// The bytes that name a target.
#[derive(Clone)]
pub(crate) struct Spot<'a> {
    pub(crate) source: &'a SourceFile<'a>,
    pub(crate) span: Range<usize>,
    /// The target is written as a reference, rather than as code or prose.
    pub(crate) is_markup: bool,
}

impl<'a> Spot<'a> {
    pub(crate) fn written(&self) -> &'a str {
        self.source.slice(self.span.clone())
    }

    pub(super) fn line<V>(&self) -> Line<V> {
        Line::new(self.source.line_of(self.span.start))
    }

    pub(super) fn is_touched<V: Revision>(&self, tree: &Tree<'_, V>) -> bool {
        tree.is_touched(self.source.path, self.line())
    }
}

impl<'a, V: Revision> Placed<'a, V> {
    /// The place that the tool gives.
    pub(crate) fn as_printed(entry: &'a Entry<'a>, tree: &'a Tree<'a, V>, to_test_merge: Option<&Patch>) -> Self {
        let (path, origin) = (entry.file.as_deref(), &entry.warning.origin);
        let (owner_line, file_line) = if origin.line_in_owner { (origin.line, None) } else { (None, origin.line) };
        let in_owner = owner_line.map(|line| Line::new(line.get()));
        let in_file = file_line.zip(path).map(|(line, path)| {
            if origin.is_from_sources {
                return Some(Line::new(line.get()));
            }
            let source = tree.source(path).filter(|source| !source.is_fragment());
            let converted = source.and_then(|source| Some((source.language()?.file_line)(source.text(), line.get())));
            converted.map_or(line, Line::new).without(to_test_merge, path)
        });
        let printed = in_file.flatten();
        Self {
            entry,
            path,
            line: printed.or(in_owner),
            printed,
            spot: None,
            is_repeat: false,
            lacks_owner: false,
            is_only_in_merge: in_file.is_some() && printed.is_none() && V::IS_HEAD,
        }
    }

    /// Whether the change wrote this place in the head, or took it out of the base.
    pub(crate) fn is_touched(&self, tree: &Tree<'_, V>) -> bool {
        let Some(path) = self.path else { return false };
        // Without the sources, a line that counts from the start of a docstring says nothing about the file.
        let is_line_of_docstring = self.spot.is_none() && self.entry.warning.origin.line_in_owner && !tree.is_whole();
        match self.line {
            Some(line) if !is_line_of_docstring => tree.is_touched(path, line),
            _ => tree.change(path).is_some_and(|change| change.is_whole_file()),
        }
    }

    /// A place that is known from the sources alone.
    pub(crate) fn at(entry: &'a Entry<'a>, spot: Spot<'a>) -> Self {
        Self {
            entry,
            path: Some(spot.source.path),
            line: Some(spot.line()),
            printed: None,
            spot: Some(spot),
            is_repeat: false,
            lacks_owner: false,
            is_only_in_merge: false,
        }
    }

    /// The target as the tool names it. For broken markup, which has no target, this is the text of that markup.
    pub(crate) fn target(&self) -> Option<&str> {
        match &self.spot {
            Some(spot) if self.entry.key.kind == Some(Kind::Markup) => Some(spot.written()),
            _ => self.entry.target(),
        }
    }

    pub(super) fn move_to(&mut self, spot: Spot<'a>) {
        (self.path, self.line) = (Some(spot.source.path), Some(spot.line()));
        (self.spot, self.lacks_owner) = (Some(spot), false);
    }

    pub(super) fn is_sought(&self) -> bool {
        self.spot.is_none() && !self.is_only_in_merge && self.entry.key.kind.is_some_and(|kind| kind != Kind::Markup)
    }
}
