//! What `.gitignore` and `.gitattributes` say about a path.

use std::cell::OnceCell;

use crate::analysis::repo::snapshot::Files;
use crate::analysis::text::{paths, regex};
use crate::analysis::tool::addresses::matcher;

type Matcher = Box<dyn Fn(&str) -> bool>;

pub(crate) struct GitMarks<'a> {
    files: &'a dyn Files,
    ignored: OnceCell<Matcher>,
    copies: OnceCell<Matcher>,
}

impl<'a> GitMarks<'a> {
    pub(crate) fn new(files: &'a dyn Files) -> Self {
        Self { files, ignored: OnceCell::new(), copies: OnceCell::new() }
    }

    /// A build may then write such a file, and a checkout's snapshot lacks it even if it is tracked.
    pub(crate) fn is_ignored(&self, path: &str) -> bool {
        self.ignored.get_or_init(|| self.listed_in(".gitignore", |line| Some(line)))(path)
    }

    /// Whether the file is marked as generated or vendored.
    pub(crate) fn is_copy(&self, path: &str) -> bool {
        fn pattern(line: &str) -> Option<&str> {
            let marked = regex!(r"^(\S+).*\slinguist-(?:generated|vendored)(?:=true)?(?:\s|$)");
            Some(marked.captures(line)?.extract::<1>().1[0])
        }
        self.copies.get_or_init(|| self.listed_in(".gitattributes", pattern))(path)
    }

    /// The patterns of each file of this name apply below its own folder.
    fn listed_in(&self, name: &str, pattern_of: fn(&str) -> Option<&str>) -> Matcher {
        let mut patterns = Vec::new();
        for list in self.files.ending_with(name) {
            let lines = self.files.text(list).unwrap_or_default().lines().map(str::trim);
            let lines = lines.filter(|line| !line.is_empty() && !line.starts_with(['#', '!']));
            patterns.extend(lines.filter_map(pattern_of).map(|pattern| {
                let depth = if pattern.trim_end_matches('/').contains('/') { "" } else { "**/" };
                format!("/{}", paths::join(paths::folder(list), &format!("{depth}{pattern}")))
            }));
        }
        Box::new(matcher(&patterns.iter().map(String::as_str).collect::<Vec<_>>()))
    }
}
