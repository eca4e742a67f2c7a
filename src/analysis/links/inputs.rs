//! What the engine is given.

use std::collections::{HashMap, HashSet};

use crate::analysis::model::address::{Address, Existence, SiteUrl};
use crate::analysis::model::finding::Finding;
use crate::analysis::model::lines::{Head, MergeBase};
use crate::analysis::model::run::Run;
use crate::analysis::repo::patch::Patch;
use crate::analysis::repo::snapshot::Snapshot;
use crate::analysis::site::Site;
use crate::analysis::site::repository::RepositoryUrls;

/// What git, and the services that host the repository and the site, have said.
#[derive(Debug, Default)]
pub(crate) struct Hosting {
    pub(crate) repository: Option<RepositoryUrls>,
    /// The address of the base branch's version. Any address in a configuration outranks it.
    pub(crate) site_url: Option<SiteUrl>,
    /// What a server that has the head's site said about the few addresses that it was asked for.
    pub(crate) preview: HashMap<Address, Existence>,
    /// Whether the newest commit of the base branch has the files and headings that it was asked for.
    /// `None` where no commit of that branch is known to be newer than the base.
    pub(crate) base_tip: Option<HashMap<Address, Existence>>,
}

#[derive(Clone)]
pub(crate) struct LinkEvidence<'a> {
    pub(crate) sources: Option<&'a Snapshot>,
    pub(crate) patch: Option<&'a Patch>,
    pub(crate) base_runs: Vec<&'a Run>,
    pub(crate) head_runs: Vec<&'a Run>,
    pub(crate) base_site: Option<&'a Site>,
    pub(crate) head_site: Option<&'a Site>,
    /// A log or an exit status shows that the head's build finished.
    pub(crate) has_finished: bool,
    /// The base's site is that of an earlier commit than the true baseline.
    pub(crate) base_is_stand_in: bool,
    /// Why a broken link of the head's site is uncertain, if there is no base site and the change does not explain it.
    pub(crate) without_base_site: &'a str,
    /// The site's address, if the user gave it.
    pub(crate) site_url: Option<&'a SiteUrl>,
    pub(crate) hosting: &'a Hosting,
}

/// What the comparison of the logs found. The findings that are about addresses take part in the engine's work.
pub(crate) struct LogFindings<'l> {
    /// The new findings, and the uncertain findings, which have a reason.
    pub(crate) only_in_head: Vec<Finding<Head>>,
    pub(crate) only_in_base: Vec<Finding<MergeBase>>,
    /// Places the head's warnings about some files. Most warnings of both logs are never placed, which takes time.
    pub(crate) in_files: &'l dyn Fn(&HashSet<&str>) -> Vec<Finding<Head>>,
}
