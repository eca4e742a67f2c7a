//! The reasons for which a link that looks broken may work all the same.

use std::cell::OnceCell;
use std::collections::HashSet;

use super::destination::{Destination, ResolvedLink};
use super::resolver::Resolver;
use crate::analysis::language::Noun;
use crate::analysis::language::written::Markup;
use crate::analysis::model::address::stem;
use crate::analysis::model::address::{Address, Missing};
use crate::analysis::model::lines::Head;
use crate::analysis::redirects::lists_redirects;
use crate::analysis::repo::patch::Edit;
use crate::analysis::repo::snapshot::Files;
use crate::analysis::site::lookup::LinkTarget;
use crate::analysis::site::repository::address_from;
use crate::analysis::site::role::FileRole;
use crate::analysis::text::{after_front_matter, group, paths, quote, regex};

pub(super) const NOT_SHOWN: &str =
    "The sources do not show this address, but the build may generate it. Only the built site can tell.";
pub(super) const UNKNOWN_TOOL: &str = "If a site generator publishes this file, the link may work there.";

pub(super) struct Doubts<'v, 'a> {
    head: &'v Resolver<'a, Head>,
    /// The names of the files that are also shown elsewhere than in their own place.
    included: OnceCell<HashSet<&'a str>>,
    with_unseen_text: OnceCell<HashSet<&'a str>>,
    /// Each with its file.
    macro_arguments: OnceCell<HashSet<(&'a str, &'a str)>>,
    /// The names of pages and anchors for which the change may add a redirect, in the syntax of any tool.
    redirected: OnceCell<HashSet<&'a str>>,
}

impl<'v, 'a> Doubts<'v, 'a> {
    pub(super) fn new(head: &'v Resolver<'a, Head>) -> Self {
        Self {
            head,
            included: OnceCell::new(),
            with_unseen_text: OnceCell::new(),
            macro_arguments: OnceCell::new(),
            redirected: OnceCell::new(),
        }
    }

    /// Why the site may still have an address whose source the change removed.
    pub(super) fn about_removal(&self, index: usize, address: &Address, gone: &LinkTarget) -> Option<String> {
        let (tree, site) = (self.head.tree, self.head.sites.get(index)?);
        let project = site.project.as_ref()?;
        if site.lookup(address).missing() == Some(Missing::Page) {
            let configuration = &project.configuration;
            if project.computes_redirects && tree.change(configuration).is_some() {
                return Some(format!(
                    "Code in {} makes redirects, and may make one for this page.",
                    quote(configuration)
                ));
            }
            return self.about_removed_source(&gone.path);
        }
        if matches!(gone.noun, Noun::Entry | Noun::ModuleEntry) {
            return Some("Another directive in the page may still document this object.".to_owned());
        }
        let page = site.lookup(&Address::new(&*address.page, None));
        let reason = "The change also brings generated or included text into the page, which may have this anchor.";
        let page = &page.target()?.path;
        (self.gains_unseen_text(page) || self.gains_macro_for(page, &gone.name)).then(|| reason.to_owned())
    }

    pub(super) fn about_menu(&self, link: &ResolvedLink<'_>) -> Option<String> {
        self.about_removed_source(&link.destination.address().filter(|_| link.is_in_menu())?.page)
    }

    fn about_removed_source(&self, path: &str) -> Option<String> {
        let is_generated = !self.head.tree.has(path) && self.head.repository.marks.is_ignored(path);
        is_generated.then(|| format!("Git now ignores {}, so the build may generate it.", quote(path)))
    }

    /// A hook may make the id `+heat` from `<!-- option heat -->` or `{{ option("heat") }}`.
    fn gains_macro_for(&self, page: &str, id: &str) -> bool {
        let arguments = self.macro_arguments.get_or_init(|| {
            let in_file = |path: &'a str| {
                let calls = self.added_lines(path).flat_map(|line| regex!(r"<!--.*?-->|\{\{.*?\}\}").find_iter(line));
                calls.flat_map(|call| names(call.as_str())).map(move |name| (path, name))
            };
            self.head.tree.changed_paths().flat_map(in_file).collect()
        });
        names(id).next().is_some_and(|name| arguments.contains(&(page, name)))
    }

    fn added_lines(&self, path: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        let rows = self.head.tree.change(path).into_iter().flat_map(|change| &change.rows);
        rows.filter(|row| row.edit == Edit::Added).map(|row| &*row.text)
    }

    fn gains_unseen_text(&self, page: &str) -> bool {
        // `.. automodule::`, `::: kiln`, `{% include`, `<Options />`, or a redirect to another page
        let brings_in_text = regex!(
            r"(?x) ^\s* (?: \.\.\ + | [`:]{3,}\{ ) (?: auto | doxygen | \w*include | \w*changelog | click | argparse )
            | ^\s* :::\  | 8<- | \{[%!] | ^import\  | ^\s*<[A-Z] | http-equiv"
        );
        let tree = self.head.tree;
        let gains = |path: &&str| self.added_lines(path).any(|line| brings_in_text.is_match(line));
        self.with_unseen_text.get_or_init(|| tree.changed_paths().filter(gains).collect()).contains(page)
    }

    /// Why the author of a change need not answer for any link in this file.
    pub(super) fn about_holder(&self, link: &ResolvedLink<'_>) -> Option<String> {
        let is_copy = !matches!(link.role, FileRole::Page(_)) && self.head.repository.marks.is_copy(link.source.path);
        let reason = "`.gitattributes` marks this file as generated or vendored, so its links are kept elsewhere.";
        is_copy.then(|| reason.to_owned())
    }

    /// Why a path in a page of some unknown tool may still work as an address, although the file that it led to moved.
    pub(super) fn about_document(&self, link: &ResolvedLink<'_>) -> Option<String> {
        let (Destination::File(address), FileRole::Document, false) =
            (&link.destination, link.role, link.is_full_url())
        else {
            return None;
        };
        // Front matter can keep a page's address when its file moves.
        let change = self.head.tree.change(link.source.path).filter(|_| link.source.text().starts_with("---"));
        let has_moved = change.is_some_and(|change| change.old_path != change.new_path);
        (has_moved || self.has_page(stem(&address.page)) || self.may_be_redirected(address))
            .then(|| UNKNOWN_TOOL.to_owned())
    }

    fn may_be_redirected(&self, address: &Address) -> bool {
        let tree = self.head.tree;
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

    fn has_page(&self, stem: &str) -> bool {
        ["md", "rst"].iter().any(|extension| self.head.tree.has(&format!("{stem}.{extension}")))
    }

    /// Why a link that the change wrote in a README may be right, although it leads nowhere among the files at hand.
    pub(super) fn about_readme(&self, link: &ResolvedLink<'_>) -> Option<String> {
        let Destination::File(address) = &link.destination else { return None };
        let missing = self.head.repository.lookup(address).missing()?;
        let (tree, url, holder) = (self.head.tree, &link.link.url, link.source.path);
        if missing == Missing::Page && self.head.repository.marks.is_ignored(&address.page) {
            return Some("Git ignores this path, so the file may be there unseen.".to_owned());
        }
        if link.role == FileRole::Form && address_from("", url).is_some_and(|from_top| tree.has(&from_top.page)) {
            return Some(
                "The file is at the top, but a form's relative link starts at the issue's own URL.".to_owned(),
            );
        }
        let works_from = |folder: &str| {
            let there = address_from(&paths::join(folder, "index"), url).filter(|_| missing == Missing::Page);
            there.is_some_and(|there| tree.has(&there.page) || self.has_page(stem(&there.page)))
        };
        let mut folders = self.head.docs_folders().chain([""]);
        // A label or an API object: `#a-label`, `Kiln`, `kiln.Kiln.fire`, `struct.Kiln.html`.
        let may_be_a_name = regex!(r"^(?:#.*|[\w-]+|[\w.]+\.(?:html|\w*[A-Z_]\w*|\w{5,})(?:#.*)?)$").is_match(url);
        // A tool that is not known may publish the file: `setup.html`, or further down the tree `../setup/`.
        let is_nested = !["", ".github"].contains(&paths::folder(holder));
        let may_be_address = missing == Missing::Page && (is_nested || address.page.ends_with(".html"));
        let works_in_docs = may_be_address && self.has_page(stem(&address.page))
            || self.is_included(holder) && (may_be_a_name || folders.any(works_from));
        works_in_docs.then(|| {
            "This file may be shown in the docs too, where the link may work. On GitHub it leads nowhere.".to_owned()
        })
    }

    /// By an include of any tool, or by a symbolic link, which has no text.
    fn is_included(&self, path: &str) -> bool {
        let included = self.included.get_or_init(|| {
            let tree = self.head.tree;
            let include = regex!(
                r#"(?:include::|\{include\}|include_str!|8<-|\{%-? *include|\{!|\sfrom ['"]|MAINPAGE *=)[^\n]{0,200}?(?<name>[\w.-]+\.(?:md|rst))"#
            );
            let texts = tree.all_paths().filter_map(|path| tree.text(path));
            let named = texts.flat_map(|text| include.captures_iter(text).map(|found| group(&found, "name")));
            named.chain(tree.all_paths().filter(|path| tree.text(path).is_none()).map(paths::file_name)).collect()
        });
        included.contains(paths::file_name(path))
    }
}

fn names(text: &str) -> impl Iterator<Item = &str> {
    regex!(r"[\w.-]+").find_iter(text).map(|name| name.as_str())
}
