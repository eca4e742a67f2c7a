//! Line numbers, typed by the version of the file that they count in, and the only conversions between them.

use std::fmt;
use std::marker::PhantomData;

use crate::patch::{Edit, FileChange, Patch, Row};

/// The pull request's newest commit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Head {}

/// The commit that the pull request's diff starts from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum MergeBase {}

/// Whatever a build read, and so what its log counts in: on GitHub Actions, the test merge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Built {}

/// A line of version `V` of a file, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Line<V>(u32, PhantomData<V>);

impl<V> Line<V> {
    pub(crate) const fn new(number: u32) -> Self {
        Self(number, PhantomData)
    }

    /// As a log prints it. A line that is empty, zero or not a number is unknown.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        text.parse().ok().filter(|&number| number > 0).map(Self::new)
    }

    pub(crate) const fn get(self) -> u32 {
        self.0
    }
}

impl<V> fmt::Display for Line<V> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// One end of the pull request's diff.
pub(crate) trait Revision: Copy + Ord + Send + Sync + 'static {
    const IS_HEAD: bool;
    /// The rows of the diff that only this revision has.
    const OWN_EDIT: Edit;

    fn path(change: &FileChange) -> Option<&str>;
    fn change<'a>(patch: &'a Patch, path: &str) -> Option<&'a FileChange>;
    fn number(row: &Row) -> Line<Self>;
    /// Where a line is in the head; `None` unless both revisions have it.
    fn kept(change: &FileChange, line: Line<Self>) -> Option<Line<Head>>;
}

impl Revision for Head {
    const IS_HEAD: bool = true;
    const OWN_EDIT: Edit = Edit::Added;

    fn path(change: &FileChange) -> Option<&str> {
        change.new_path.as_deref()
    }

    fn change<'a>(patch: &'a Patch, path: &str) -> Option<&'a FileChange> {
        patch.by_new_path(path)
    }

    fn number(row: &Row) -> Line<Self> {
        Line::new(row.new)
    }

    fn kept(change: &FileChange, line: Line<Self>) -> Option<Line<Head>> {
        change.backward(line.0).map(|_| line)
    }
}

impl Revision for MergeBase {
    const IS_HEAD: bool = false;
    const OWN_EDIT: Edit = Edit::Removed;

    fn path(change: &FileChange) -> Option<&str> {
        change.old_path.as_deref()
    }

    fn change<'a>(patch: &'a Patch, path: &str) -> Option<&'a FileChange> {
        patch.by_old_path(path)
    }

    fn number(row: &Row) -> Line<Self> {
        Line::new(row.old)
    }

    fn kept(change: &FileChange, line: Line<Self>) -> Option<Line<Head>> {
        change.forward(line.0).map(Line::new)
    }
}

impl Line<Built> {
    /// The line in a version that `drift` turns into what was built; `None` if only the built version has it.
    pub(crate) fn without<V>(self, drift: Option<&Patch>, path: &str) -> Option<Line<V>> {
        let change = drift.and_then(|drift| drift.by_new_path(path));
        change.map_or(Some(self.0), |change| change.backward(self.0)).map(Line::new)
    }
}
