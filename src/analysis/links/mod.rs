//! The one engine for addresses. It judges every link to a file, a page or an anchor, whoever has seen that link.
//!
//! `collect` gathers the links from the sources, the built pages and the log, and merges them by place. `answerer` asks
//! whoever knows best whether each destination exists. `history` pairs each link with its old self, `judge` decides
//! whether the change is to blame, and `explain` gives the cause and a fix that has been checked.
//! `published` asks the same answerers about the URLs in other repositories, and `added` lists new links to other sites.

mod added;
mod answerer;
pub(crate) mod base_tip;
mod cause;
mod change;
mod collect;
mod compare;
mod destination;
mod doubts;
mod explain;
mod file_doubts;
mod grouping;
mod habits;
mod history;
mod inputs;
mod judge;
mod link;
mod local;
mod lost_headings;
mod mass_edits;
mod message;
mod mistakes;
mod neighbours;
mod outcome;
mod pairs;
mod published;
mod questions;
mod reading;
mod relevance;
mod removed;
mod resolver;
mod respell;
mod scan;
mod setups;
mod sides;
mod signs;
mod slips;
mod successor;
#[cfg(test)]
mod tests;
mod typo;
mod unreached;

pub(crate) use self::added::{added_urls, adds_url_to_page};
pub(crate) use self::compare::compare;
pub(crate) use self::doubts::{RELEASED, STAND_IN};
pub(crate) use self::inputs::{Hosting, LinkEvidence, LogFindings};
pub(crate) use self::outcome::{Outcome, finding_at};
pub(crate) use self::published::{LostAddresses, PublishedChange, SiteSides, with_published_change};
pub(crate) use self::questions::{Questions, questions};
pub(crate) use self::relevance::{may_affect_links, may_move_pages, new_addresses};
pub(crate) use self::scan::scan;
pub(crate) use crate::analysis::site::repository::{
    FORMER_DEFAULT_BRANCH, RepositoryUrls, names_of_default_branch, other_spelling,
};
