//! Whether the other side's builds would have reported a warning, had it been there.

use std::cell::RefCell;
use std::collections::HashMap;

use super::checked::{Checked, NumberedRun};
use crate::analysis::locate::Placed;
use crate::analysis::model::run::{Ending, Pages, Run, Scope};
use crate::analysis::model::warning::Check;
use crate::analysis::normalize::{Entry, Reporter};
use crate::analysis::repo::{Revision, Tree};
use crate::analysis::text::{paths, quote};

/// A monorepo can have thousands of runs. A run is compared with this many of the other side's, around its own
/// position.
const MAX_COUNTERPARTS: usize = 256;

/// Why a build's silence about a place proves nothing. The later a variant, the closer the build came to checking it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Gap<'a> {
    Job(&'a str),
    Tool(&'a str),
    Builder(&'a str),
    Stopped,
    FrontDropped,
    Check(&'static str),
    CachedPage,
    ExcludedPage,
}

impl Gap<'_> {
    /// Completes "The base build …".
    pub(super) fn clause(&self) -> String {
        match self {
            Self::Job(name) => format!("has no job {}", quote(name)),
            Self::Tool(name) => format!("did not run {}", quote(name)),
            Self::Builder(name) => format!("did not build the {} output", quote(name)),
            Self::Stopped => "stopped early".to_owned(),
            Self::FrontDropped => "lost the front of its output".to_owned(),
            Self::Check(subject) => format!("did not check {subject}"),
            Self::CachedPage => "reused a cache and did not recheck every page".to_owned(),
            Self::ExcludedPage => "did not process every page that the other build did".to_owned(),
        }
    }

    /// Whether a later push may close the gap. A cache can be dropped, but a PDF that only the base builds stays
    /// unbuilt.
    pub(super) fn is_temporary(&self) -> bool {
        !matches!(self, Self::Job(_) | Self::Tool(_) | Self::Builder(_) | Self::ExcludedPage)
    }
}

/// Tells for each warning of the `own` side whether the `other` side checked the same place.
pub(crate) struct Coverage<'a> {
    own: &'a Checked<'a>,
    other: &'a Checked<'a>,
    has_patch: bool,
    /// By the two runs' ids and the check's subject. Finding out reads all of a run's warnings.
    skipped_checks: RefCell<HashMap<(usize, usize, &'static str), bool>>,
}

impl<'a> Coverage<'a> {
    pub(crate) fn new(own: &'a Checked<'a>, other: &'a Checked<'a>, has_patch: bool) -> Self {
        Self { own, other, has_patch, skipped_checks: RefCell::default() }
    }

    /// Why the other side would not have reported the place. `None` if it would have. `tree` is the own side's.
    pub(crate) fn gap<V: Revision>(&self, placed: &Placed<'a, V>, tree: &Tree<'_, V>) -> Option<Gap<'a>> {
        let entry = placed.entry;
        let change = entry.file.as_deref().and_then(|file| tree.change(file));
        // The other side cannot have processed a page under a name that only this side has.
        let is_on_both_sides = change.is_none_or(|change| change.old_path == change.new_path);
        entry.reporters().map(|reporter| self.gap_for(reporter, entry, is_on_both_sides)).min().flatten()
    }

    /// The other side's runs of the same tool in the same job.
    pub(super) fn counterparts(&self, reporter: &Reporter<'a>) -> Result<&'a [NumberedRun<'a>], Gap<'a>> {
        let (name, tool) = (reporter.build.name.as_deref(), &*reporter.run.tool);
        let job = name.filter(|name| self.other.has_job(name));
        if job.is_none()
            && reporter.run.ending != Ending::Unknown
            && let Some(name) = name
        {
            // With as many jobs on each side, this one was renamed rather than added.
            let is_extra = self.own.docs_builds() > self.other.docs_builds().max(1);
            if is_extra && self.other.builds.iter().all(|build| build.name.is_some()) {
                return Err(Gap::Job(name));
            }
        }
        let all = self.other.runs_of(job, tool);
        let position = self.own.runs_of(job, tool).partition_point(|(id, _)| *id < reporter.id);
        let start = position.saturating_sub(MAX_COUNTERPARTS / 2).min(all.len().saturating_sub(MAX_COUNTERPARTS));
        Ok(all.get(start..start + MAX_COUNTERPARTS).unwrap_or(all))
    }

    fn gap_for(&self, own: &Reporter<'a>, entry: &Entry<'a>, is_on_both_sides: bool) -> Option<Gap<'a>> {
        let counterparts = match self.counterparts(own) {
            Ok(counterparts) => counterparts,
            Err(gap) => return Some(gap),
        };
        if counterparts.is_empty() {
            // A tool that prints only warnings leaves no trace of a clean run.
            let is_silent_when_clean = own.run.ending == Ending::Unknown || self.other.docs_builds() == 0;
            return (!is_silent_when_clean || self.other.has_stopped).then_some(Gap::Tool(&own.run.tool));
        }
        // Nothing tells which pages a run of unknown scope skipped, so this one may be among them.
        if is_on_both_sides && counterparts.iter().any(|(_, run)| matches!(run.scope, Scope::Unknown)) {
            return Some(Gap::CachedPage);
        }
        let gaps = counterparts.iter().map(|&other| {
            let page_gap = || if is_on_both_sides { self.page_gap(own.run, other.1, entry) } else { None };
            self.run_gap(own, other, entry).or_else(page_gap)
        });
        gaps.collect::<Option<Vec<_>>>()?.into_iter().max()
    }

    fn run_gap(&self, own: &Reporter<'a>, (id, other): NumberedRun<'_>, entry: &Entry<'_>) -> Option<Gap<'a>> {
        let builders = own.run.builder.as_deref().zip(other.builder.as_deref());
        if let Some((builder, _)) = builders.filter(|(own, other)| own != other && !entry.warning.on_reading) {
            return Some(Gap::Builder(builder));
        }
        if !other.got_through() || other.units.left_out(&own.run.units).is_some() {
            return Some(Gap::Stopped);
        }
        if other.command.front_dropped {
            return Some(Gap::FrontDropped);
        }
        let is_skipped = |check: &&'static Check| {
            let find_out = || self.other.switches.skipped(other, check, (own.run, &self.own.switches));
            *self.skipped_checks.borrow_mut().entry((own.id, id, check.subject)).or_insert_with(find_out)
        };
        entry.warning.check.filter(is_skipped).map(|check| Gap::Check(check.subject))
    }

    fn page_gap(&self, own: &Run, other: &Run, entry: &Entry<'_>) -> Option<Gap<'a>> {
        let file = entry.file.as_deref();
        let page = file.and_then(|file| page_of(file, own.scope.read()?));
        let holds_page = |pages: &Pages| match page {
            Some(page) => pages.contains(page),
            None => file.is_some_and(|file| page_of(file, pages).is_some()),
        };
        match &other.scope {
            Scope::Unknown => Some(Gap::CachedPage),
            Scope::Cached { read, resolved } => {
                let rechecked = if entry.warning.on_reading { read } else { resolved.as_ref()? };
                (!holds_page(rechecked)).then_some(Gap::CachedPage)
            }
            Scope::Fresh { read } => {
                let files = self.other.files;
                let had_file = self.has_patch && (!files.is_whole() || !files.ending_with(file?).is_empty());
                (had_file && !read.is_empty() && !read.contains(page?)).then_some(Gap::ExcludedPage)
            }
        }
    }
}

/// The page that a file is. The longest name wins: `docs/api/index.rst` is `api/index`, and not `index`.
pub(super) fn page_of<'f>(file: &'f str, pages: &Pages) -> Option<&'f str> {
    paths::tails(paths::without_extension(file)).find(|name| pages.contains(*name))
}
