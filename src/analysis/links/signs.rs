//! Signs in the head's text that a generator does more than the sources show. They are read without knowing the generator.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use crate::analysis::language::written::Markup;
use crate::analysis::language::{after_front_matter, included_names};
use crate::analysis::model::address::Address;
use crate::analysis::model::address::stem;
use crate::analysis::model::lines::Head;
use crate::analysis::parallel;
use crate::analysis::redirects::lists_redirects;
use crate::analysis::repo::Tree;
use crate::analysis::repo::patch::Edit;
use crate::analysis::repo::snapshot::Files;
use crate::analysis::text::{paths, regex};

/// Each link of an included file is tried from the folder of each includer, so their number is limited.
const MAX_INCLUDERS: usize = 20;

pub(super) struct Signs<'a> {
    tree: &'a Tree<'a, Head>,
    /// By a file's lower-case name, the other files that may show its text.
    includers: OnceCell<HashMap<String, Vec<&'a str>>>,
    /// The files into which the change brings generated or included text.
    with_unseen_text: OnceCell<HashSet<&'a str>>,
    /// The words in the macro calls that the change adds, each with its file.
    macro_arguments: OnceCell<HashSet<(&'a str, &'a str)>>,
    /// The names of pages and anchors for which the change may add a redirect.
    redirected: OnceCell<HashSet<&'a str>>,
}

impl<'a> Signs<'a> {
    pub(super) fn new(tree: &'a Tree<'a, Head>) -> Self {
        Self {
            tree,
            includers: OnceCell::new(),
            with_unseen_text: OnceCell::new(),
            macro_arguments: OnceCell::new(),
            redirected: OnceCell::new(),
        }
    }

    /// A hook may make the id `+heat` from `<!-- option heat -->` or `{{ option("heat") }}`.
    pub(super) fn gains_macro_for(&self, page: &str, id: &str) -> bool {
        let arguments = self.macro_arguments.get_or_init(|| {
            let in_file = |path: &'a str| {
                let calls = self.added_lines(path).flat_map(|line| regex!(r"<!--.*?-->|\{\{.*?\}\}").find_iter(line));
                calls.flat_map(|call| names(call.as_str())).map(move |name| (path, name))
            };
            self.tree.changed_paths().flat_map(in_file).collect()
        });
        names(id).next().is_some_and(|name| arguments.contains(&(page, name)))
    }

    fn added_lines(&self, path: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        let rows = self.tree.change(path).into_iter().flat_map(|change| &change.rows);
        rows.filter(|row| row.edit == Edit::Added).map(|row| &*row.text)
    }

    pub(super) fn gains_unseen_text(&self, page: &str) -> bool {
        // `.. automodule::`, `::: kiln`, `{% include`, `<Options />`, or a redirect to another page
        let brings_in_text = regex!(
            r"(?x) ^\s* (?: \.\.\ + | [`:]{3,}\{ ) (?: auto | doxygen | \w*include | \w*changelog | click | argparse )
            | include\( | @include | ^\s* :::\  | 8<- | \{[%!] | ^import\  | ^\s*<[A-Z] | http-equiv"
        );
        let tree = self.tree;
        let gains = |path: &&str| self.added_lines(path).any(|line| brings_in_text.is_match(line));
        self.with_unseen_text.get_or_init(|| tree.changed_paths().filter(gains).collect()).contains(page)
    }

    /// Whether the change adds something that may be a redirect for this address, in the syntax of any generator.
    pub(super) fn may_be_redirected(&self, address: &Address) -> bool {
        let tree = self.tree;
        let redirected = self.redirected.get_or_init(|| {
            let has_redirects = |path: &&str| {
                let text = tree.text(path).unwrap_or_default();
                // Of a page, only the front matter holds settings.
                let body = Markup::of(path).map_or("", |_| after_front_matter(text));
                let settings = text.strip_suffix(body).unwrap_or_default();
                lists_redirects(path) || settings.contains("redirect") || settings.contains("aliases")
            };
            let added = tree.changed_paths().filter(has_redirects).flat_map(|path| self.added_lines(path));
            added.flat_map(names).map(|name| name.trim_end_matches(".html")).collect()
        });
        let page = paths::file_name(stem(paths::without_extension(&address.page)));
        redirected.contains(page)
            && address.anchor.iter().all(|id| !tree.has(&address.page) || redirected.contains(&**id))
    }

    /// The files that may show this one: by an include of any generator, or as a symbolic link, which has no text.
    pub(super) fn includers(&self, path: &str) -> &[&'a str] {
        let includers = self.includers.get_or_init(|| {
            let mut includers: HashMap<_, Vec<_>> = HashMap::new();
            let tree = self.tree;
            let included = parallel::map(tree.paths(), |path| match tree.text(path) {
                Some(text) => included_names(text),
                // `docs/contributing.md` is often a link to `CONTRIBUTING.md`.
                None => vec![paths::file_name(path)],
            });
            for (includer, names) in tree.all_paths().zip(included) {
                for name in names {
                    let known = includers.entry(name.to_lowercase()).or_default();
                    if known.len() < MAX_INCLUDERS {
                        known.push(includer);
                    }
                }
            }
            includers
        });
        includers.get(&paths::file_name(path).to_lowercase()).map_or(&[], Vec::as_slice)
    }
}

fn names(text: &str) -> impl Iterator<Item = &str> {
    regex!(r"[\w.-]+").find_iter(text).map(|name| name.as_str())
}
