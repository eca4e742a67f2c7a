//! What a reader should know about how far a result can be trusted.

use std::collections::{BTreeMap, BTreeSet};

use super::Checked;
use super::blame::NotRechecked;
use crate::analysis::build::{Build, runs};
use crate::analysis::model::run::Ending;
use crate::analysis::model::warning::Warning;
use crate::analysis::text::{count, quote, some_of};
use crate::analysis::tool::Tool;

pub(crate) fn not_fixed(counts: &BTreeMap<NotRechecked, usize>) -> impl Iterator<Item = String> {
    counts.iter().map(|(NotRechecked { reason, .. }, &number)| {
        let verb = if number == 1 { "does" } else { "do" };
        format!("{reason}, so {} that only the base reports {verb} not count as fixed.", count(number, "finding"))
    })
}

/// The tools that only the base ran, and that had nothing to report there. `not_fixed` names the others.
pub(crate) fn tools_left_out(base: &Checked<'_>, head: &Checked<'_>) -> BTreeSet<String> {
    let clean =
        runs(base.builds).filter(|run| run.ending == Ending::Complete && run.warnings.is_empty() && !run.is_print);
    let missing = clean.filter(|run| head.docs_builds() > 0 && head.runs_of(None, &run.tool).is_empty());
    missing.map(|run| format!("The head build did not run {}, which the base did.", quote(&run.tool))).collect()
}

/// With no other build to compare with, references into such an inventory look like any other broken ones.
pub(crate) fn unreachable_inventories(builds: &[Build]) -> Option<String> {
    let inventories = runs(builds).flat_map(|run| &run.inventories);
    let urls: BTreeSet<_> = inventories.filter(|inventory| !inventory.reachable).map(|it| &it.url).collect();
    let named = some_of(urls.iter().map(|url| quote(url)), 1);
    (!urls.is_empty()).then(|| {
        format!(
            "The build could not reach the inventory {named}, so valid references to other projects are listed too."
        )
    })
}

/// Why a new warning keeps the change from passing, although it was not read as a broken reference.
pub(crate) fn unreadable(warning: &Warning) -> Option<String> {
    warning.is_unreadable.then(|| {
        format!(
            "The head build has a new warning in a language that xref-guard cannot read, which may be a broken reference: {}. \
             Build with `LC_ALL=C.UTF-8`, then run this check again.",
            quote(&warning.message)
        )
    })
}

/// Whole classes of breakage that the builds could not have seen.
pub(crate) fn blind_spots(checked: &Checked<'_>) -> BTreeSet<String> {
    // For each check: whether any run made it, and whether every run is known not to have.
    let mut checks = BTreeMap::new();
    for run in runs(checked.builds).filter(|run| run.got_through()) {
        for check in Tool::of(run).advised {
            let (is_on, is_off) = checks.entry(check.subject).or_insert((false, true));
            if !*is_on {
                let ran = checked.switches.ran(run, check);
                (*is_on, *is_off) = (ran.unwrap_or(check.by_default), *is_off && ran.is_some());
            }
        }
    }
    let unchecked = checks.into_iter().filter(|(_, (is_on, _))| !is_on).map(|(subject, (_, is_off))| {
        let opening = if is_off { "The build did not check" } else { "Nothing shows that the build checked" };
        format!("{opening} {subject}.")
    });
    let cached = checked.cached_runs().into_iter().map(|run| {
        format!(
            "The build reused a cache, so {} rechecked only some pages. Build without the cache to check them all.",
            quote(&run.tool)
        )
    });
    unchecked.chain(cached).collect()
}
