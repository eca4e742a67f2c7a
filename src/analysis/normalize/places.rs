//! Recognises the places that several runs report.

use std::sync::Arc;

use foldhash::HashMap;

use super::entry::{Entry, Key};
use crate::analysis::model::lines::{Built, Line};

#[derive(Default)]
pub(super) struct ReportedPlaces<'a> {
    groups: HashMap<LoggedPlace<'a>, Identical>,
    count: usize,
}

/// All that the log says of a place.
#[derive(PartialEq, Eq, Hash)]
struct LoggedPlace<'a> {
    key: Key<'a>,
    file: Option<Arc<str>>,
    line: Option<Line<Built>>,
    column: Option<u32>,
    owner: Option<&'a str>,
}

#[derive(Default)]
struct Identical {
    places: Vec<usize>,
    run: usize,
    seen_in_run: usize,
}

impl<'a> ReportedPlaces<'a> {
    /// The number of the place, counted from 0, if an earlier run has reported it. The second of two identical warnings
    /// in one run is the same place as the second in another run.
    pub(super) fn first_report(&mut self, entry: &Entry<'a>, run: usize) -> Option<usize> {
        let origin = &entry.warning.origin;
        let (key, file, owner) = (entry.key.clone(), entry.file.clone(), origin.owner.as_deref());
        let group =
            self.groups.entry(LoggedPlace { key, file, line: origin.line, column: origin.column, owner }).or_default();
        if group.run != run {
            (group.run, group.seen_in_run) = (run, 0);
        }
        let known = group.places.get(group.seen_in_run).copied();
        group.seen_in_run += 1;
        if known.is_none() {
            group.places.push(self.count);
            self.count += 1;
        }
        known
    }
}
