//! The anchors of a Markdown or reST file, as GitHub shows it.

use std::collections::{HashMap, HashSet};
use std::sync::OnceLock;

use crate::analysis::language::ids::{github_ids, letters};
use crate::analysis::repo::SourceFile;
use crate::analysis::site::anchors::Anchors;
use crate::analysis::site::lookup::Lookup;
use crate::analysis::text::regex;

pub(crate) struct Headings {
    pub(crate) anchors: Anchors,
    /// Each id by its [`plain`] spelling, where that is another.
    by_plain: HashMap<String, String>,
    /// The letters of every id.
    letters: OnceLock<HashSet<String>>,
}

impl Headings {
    pub(crate) fn of(source: &SourceFile<'_>) -> Self {
        let mut anchors = Anchors::default();
        anchors.add(source, github_ids(source.path, source.text()));
        let by_plain = anchors.names().map(|name| (plain(name), name.to_owned())).filter(|(plain, name)| plain != name);
        Self { by_plain: by_plain.collect(), anchors, letters: OnceLock::new() }
    }

    /// Whether another tool may give a heading this id: `kiln-fire` where GitHub makes `kilnfire`.
    pub(crate) fn may_have(&self, id: &str) -> bool {
        self.letters.get_or_init(|| self.anchors.names().map(letters).collect()).contains(&letters(id))
    }

    pub(crate) fn lookup(&self, id: &str) -> Lookup {
        let as_written = self.anchors.lookup(id);
        if as_written.exists() {
            return as_written;
        }
        let id = plain(id);
        self.anchors.lookup(self.by_plain.get(&id).unwrap_or(&id))
    }
}

/// GitHub puts `user-content-` before each id. Its script finds an id without that, and in either case of letters.
fn plain(id: &str) -> String {
    id.trim_start_matches("user-content-").to_lowercase()
}

/// Lines such as `L3-L9`, footnotes, and the places of GitHub's own page.
pub(crate) fn is_built_in(id: &str) -> bool {
    regex!(r"^(?:L[0-9][-LC0-9]*|readme|start-of-content|.*-ov-file|(?:user-content-)?fn(?:ref)?[-:].*)$").is_match(id)
}
