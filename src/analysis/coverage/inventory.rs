//! Other projects' inventories of targets. One can be unreachable in one build, or change between the two.

use std::collections::HashSet;

use super::checked::NumberedRun;
use crate::analysis::model::run::{Inventory, Run};
use crate::analysis::repo::patch::{Edit, Patch};
use crate::analysis::text::{paths, quote};
use crate::analysis::tool::Tool;

/// An inventory that a run could not reach, or loaded from another address, unlike its counterparts.
pub(super) struct Outage<'a> {
    lacking: &'a Inventory,
    /// The names of the inventories that it did load.
    loaded: HashSet<&'a str>,
}

impl<'a> Outage<'a> {
    pub(super) fn find(own: &'a Run, counterparts: &[NumberedRun<'a>], patch: Option<&Patch>) -> Option<Self> {
        let own = &own.inventories;
        let others = || counterparts.iter().flat_map(|(_, run)| &run.inventories);
        let urls = |is_reachable| others().filter(move |other| other.reachable == is_reachable).map(|other| &other.url);
        let (up_there, down_there): (HashSet<_>, HashSet<_>) = (urls(true).collect(), urls(false).collect());
        let down =
            own.iter().find(|own| !own.reachable && (up_there.contains(&own.url) || !down_there.contains(&own.url)));
        let own_urls: HashSet<_> = own.iter().map(|own| &own.url).collect();
        let replaced = || {
            let old = others().find(|other| other.reachable && !own_urls.contains(&other.url))?;
            let new = own.iter().find(|own| {
                !up_there.contains(&own.url) && (own.name == old.name || own.name.is_none() || old.name.is_none())
            })?;
            (!is_edited(&old.url, patch) && !is_edited(&new.url, patch)).then_some(new)
        };
        let lacking = down.or_else(replaced)?;
        let sound = own.iter().filter(|own| own.reachable && own.url != lacking.url);
        Some(Self { lacking, loaded: sound.filter_map(|own| own.name.as_deref()).collect() })
    }

    /// A target that names a loaded inventory, as `numpy:arrays` or `numpy.ndarray` do, is not in the one that is
    /// lacking.
    pub(super) fn may_explain(&self, target: &str) -> bool {
        target.split_once([':', '.']).is_none_or(|(prefix, _)| !self.loaded.contains(prefix))
    }

    /// Completes "The head build …".
    pub(super) fn clause(&self) -> String {
        let url = quote(&self.lacking.url);
        if self.lacking.reachable {
            format!("loaded an inventory from another address, {url}")
        } else {
            format!("could not reach the inventory {url}")
        }
    }
}

/// Whether the change affects what the run's inventories hold or how they are used.
pub(super) fn is_mapping_edited(run: &Run, counterparts: &[NumberedRun<'_>], patch: &Patch) -> bool {
    let urls = |run: &Run| run.inventories.iter().map(|inventory| inventory.url.clone()).collect::<HashSet<_>>();
    let own = urls(run);
    // A project may keep a copy of an inventory in its repository.
    let is_copy =
        |path: &str| own.iter().any(|url| !url.contains("://") && paths::file_name(url) == paths::file_name(path));
    let settings = Tool::of(run).inventory_settings;
    counterparts.iter().all(|(_, other)| urls(other) != own)
        || changed_paths(patch).any(is_copy)
        || edited_lines(patch).any(|line| settings.iter().any(|setting| line.contains(setting)))
}

fn is_edited(url: &str, patch: Option<&Patch>) -> bool {
    let site = url.trim_end_matches("objects.inv").trim_end_matches('/');
    patch.into_iter().flat_map(edited_lines).any(|line| line.contains(site))
}

/// The lines that the change adds or removes.
pub(super) fn edited_lines(patch: &Patch) -> impl Iterator<Item = &str> {
    patch.files().iter().flat_map(|change| &change.rows).filter(|row| row.edit != Edit::Kept).map(|row| &*row.text)
}

/// The names of the changed files, before and after.
pub(super) fn changed_paths(patch: &Patch) -> impl Iterator<Item = &str> {
    patch.files().iter().flat_map(|change| [&change.old_path, &change.new_path]).filter_map(Option::as_deref)
}
