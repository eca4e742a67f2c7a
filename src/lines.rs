//! Line numbers, typed by the version of the file that they count in, and the only conversions between them.

use std::fmt;
use std::marker::PhantomData;

use crate::patch::{FileChange, Patch};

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

    pub(crate) const fn get(self) -> u32 {
        self.0
    }
}

impl<V> fmt::Display for Line<V> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

impl Line<MergeBase> {
    /// Where the line is after the change; `None` if the change removed it.
    pub(crate) fn in_head(self, change: Option<&FileChange>) -> Option<Line<Head>> {
        change.map_or(Some(self.0), |change| change.forward(self.0)).map(Line::new)
    }
}

impl Line<Built> {
    /// The line in a version that `drift` turns into what was built; `None` if only the built version has it.
    pub(crate) fn without<V>(self, drift: Option<&Patch>, path: &str) -> Option<Line<V>> {
        let change = drift.and_then(|drift| drift.by_new_path(path));
        change.map_or(Some(self.0), |change| change.backward(self.0)).map(Line::new)
    }
}
