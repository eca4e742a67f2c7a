//! The reasons for which a link that only the head's site has broken may be no fault of the change.

use std::collections::BTreeSet;

use super::Status;
use crate::analysis::model::lines::Head;
use crate::analysis::site::broken::Fault;
use crate::analysis::site::findings::Group;
use crate::analysis::site::git_marks::GitMarks;
use crate::analysis::site::side::SiteSide;
use crate::analysis::text::{paths, regex};

const REPEAT: &str = "The link works on its own page. It breaks only where another page repeats it, as a summary does.";
const UNEXPLAINED: &str = "The base's site lacks the target too, and the change did not write the link. \
                           The theme may make it, or its page is newly published.";
const OTHER_SITE: &str = "Another site on the same server may have this address.";
const IGNORED: &str = "Git ignores this path among the site's static files, so the file may be added on publishing.";

/// Each is tried against every link.
const MOST_FOLDERS: usize = 20;

pub(super) struct Doubts<'a> {
    head: &'a SiteSide<'a, Head>,
    marks: GitMarks<'a>,
    /// Those that generators copy to the site's root.
    static_folders: Vec<&'a str>,
}

impl<'a> Doubts<'a> {
    pub(super) fn new(head: &'a SiteSide<'a, Head>) -> Self {
        let marks = GitMarks::new(head.tree);
        let sources = head.tree.all_paths().filter(|path| !head.origins.is_built(path));
        let folders = sources.filter_map(|path| Some(regex!(r"^(?:.*?/)?(?:static|public)/").find(path)?.as_str()));
        let folders = folders.collect::<BTreeSet<_>>().into_iter().take(MOST_FOLDERS);
        let static_folders = folders.filter(|folder| !marks.is_ignored(folder)).collect();
        Self { head, marks, static_folders }
    }

    pub(super) fn about(&self, group: &Group<'_>) -> Option<&'static str> {
        let is_left_alone = group.spot.is_some_and(|spot| !self.head.is_touched(spot));
        let target = &group.link.target.page;
        // A pattern for any depth, such as `build`, says nothing about the site.
        let is_ignored =
            |folder: &&str| self.marks.is_ignored(&paths::join(folder, target)) && !self.marks.is_ignored(target);
        match (group.status, group.link.fault) {
            (Status::Unexplained, _) => Some(UNEXPLAINED),
            (Status::LinkDiffers | Status::PageDiffers, _) if group.is_repeat => Some(REPEAT),
            // The author may have moved the page to that site, and the link with it.
            (_, Fault::NoPageAboveRoot) if !is_left_alone => Some(OTHER_SITE),
            (Status::LinkDiffers, Fault::NoPage) if self.static_folders.iter().any(is_ignored) => Some(IGNORED),
            _ => None,
        }
    }
}
