//! Applies the configuration's `ignore` list, and remembers which of its entries were of use.

use std::cell::Cell;

use crate::analysis::model::config::{Config, Ignore};
use crate::analysis::model::finding::Finding;
use crate::analysis::normalize::Entry;
use crate::analysis::text::quote;

pub(super) struct Ignores<'a>(Vec<(&'a Ignore, Cell<bool>)>);

impl<'a> Ignores<'a> {
    pub(super) fn new(config: &'a Config) -> Self {
        Self(config.ignore.iter().map(|ignore| (ignore, Cell::new(false))).collect())
    }

    pub(super) fn hides(&self, entry: &Entry<'_>, path: Option<&str>) -> bool {
        self.matches(entry.key.tool, entry.target(), path)
    }

    pub(super) fn hides_finding<V>(&self, finding: &Finding<V>) -> bool {
        self.matches(&finding.tool, finding.target.as_deref(), finding.full_path().as_deref())
    }

    pub(super) fn matches(&self, tool: &str, target: Option<&str>, path: Option<&str>) -> bool {
        let matching = self.0.iter().filter(|(ignore, _)| ignore.matches(tool, target, path));
        matching.map(|(_, is_used)| is_used.set(true)).count() > 0
    }

    pub(super) fn unused(&self) -> impl Iterator<Item = String> {
        let unused = self.0.iter().filter(|(_, is_used)| !is_used.get());
        unused.map(|(ignore, _)| format!("The `ignore` entry {} matched nothing.", quote(&ignore.describe())))
    }
}
