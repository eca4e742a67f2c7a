//! Links in a built site, whatever made it.
//!
//! `index` reduces a site to its links and anchors, `served` says where a link leads, and `broken` lists those that
//! lead nowhere. `place` finds each in the sources, and `compare` tells new from old.

pub(crate) mod anchors;
mod broken;
mod compare;
mod findings;
mod fix;
mod forwards;
pub(crate) mod git_marks;
mod index;
pub(crate) mod lookup;
mod place;
pub(crate) mod predicted;
pub(crate) mod projects;
pub(crate) mod repository;
pub(crate) mod role;
mod served;
mod side;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

pub(crate) use self::compare::compare;
use self::compare::{Status, without_pages};
use self::fix::Fixer;
pub(crate) use self::index::{Site, SiteFile};
pub(crate) use self::served::ServedSite;
use self::side::SiteSide;
use crate::analysis::model::finding::Finding;
use crate::analysis::model::lines::Head;
use crate::analysis::repo::Tree;
use crate::analysis::repo::snapshot::Snapshot;

/// What a site shows.
pub(crate) struct SiteCheck<T> {
    pub(crate) found: T,
    /// The files of the repository that its pages are made from.
    pub(crate) page_sources: HashSet<String>,
}

/// Every broken link of one site. The error is a note that says why there is nothing to check.
pub(crate) fn scan(site: &ServedSite<'_>, sources: Option<&Snapshot>) -> Result<SiteCheck<Vec<Finding<Head>>>, String> {
    without_pages("site", site).map_or(Ok(()), Err)?;
    let tree = Tree::new(sources, None);
    let side = SiteSide::new(site, &tree);
    let (places, fixer) = (place::places(&side), Fixer::new(&side));
    let groups = findings::groups(&side, places.iter().map(|place| (place, Status::Unexplained)));
    let findings = groups.iter().map(|group| {
        let suggestion = fixer.near_miss(group.link).and_then(|meant| fixer.suggestion(group.link, group.spot, &meant));
        Finding { suggestion, ..group.finding() }
    });
    Ok(SiteCheck { found: findings.collect(), page_sources: side.origins.sources() })
}
