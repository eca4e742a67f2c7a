//! Everything that can say whether an address exists.
//!
//! `repository` answers for the files as GitHub shows them, and `predicted` for a site as its sources show it.
//! `index` reduces a built site to its links and anchors, `served` says where each link leads, and `broken` lists the
//! links that lead nowhere. `place` finds those links in the sources, and `change` compares two built sites.

pub(crate) mod anchors;
pub(crate) mod audience;
pub(crate) mod broken;
pub(crate) mod built;
pub(crate) mod change;
mod forwards;
pub(crate) mod git_marks;
mod index;
pub(crate) mod location;
pub(crate) mod lookup;
pub(crate) mod place;
pub(crate) mod predicted;
pub(crate) mod projects;
pub(crate) mod repository;
pub(crate) mod role;
mod served;

pub(crate) use self::index::{Site, SiteFile, roles};
pub(crate) use self::served::ServedSite;
