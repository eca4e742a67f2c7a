//! Finds the host's rules for a built site, which does not say where in the repository it comes from.

use std::cell::OnceCell;
use std::collections::HashSet;

use crate::analysis::model::address::{SiteUrl, stem};
use crate::analysis::redirects::{Deployment, HostRules, RuleFile};
use crate::analysis::repo::snapshot::Files;
use crate::analysis::site::index::Site;
use crate::analysis::text::{paths, regex};

pub(super) fn rules(site: &Site, url: Option<&SiteUrl>, root: &str, sources: &dyn Files) -> HostRules {
    let likely = OnceCell::new();
    let has_sources_in = |folder: &str| {
        if folder.is_empty() {
            return true;
        }
        let (likely, prefix) = (likely.get_or_init(|| likely_sources(site, sources)), format!("{folder}/"));
        let count = |prefix: &str| {
            let below = likely.iter().filter(|path| path.starts_with(prefix));
            below.map(|path| name_of(path)).collect::<HashSet<_>>().len()
        };
        2 * count(&prefix) >= count("")
    };
    let is_from_framework = |path: &str| path.starts_with("_next/") || ["_not-found.html", "500.html"].contains(&path);
    let source_of = |address, text| {
        let mut namesakes = sources.ending_with(address).into_iter();
        namesakes.find(|path| sources.text(path) == Some(text)).unwrap_or(address)
    };
    let publication = Deployment {
        url,
        root,
        rule_files: site
            .rule_files()
            .map(|(address, text)| RuleFile { address, name: source_of(address, text), text })
            .collect(),
        has_sources_in: &has_sources_in,
        may_be_app: site.paths().any(is_from_framework),
    };
    HostRules::new(&publication, sources)
}

/// The files of the repository that are named like a page of the site. The site's own folder holds most of them.
fn likely_sources<'a>(site: &Site, sources: &'a dyn Files) -> Vec<&'a str> {
    let pages = site.paths().filter(|path| site.page(path).is_some());
    let names: HashSet<_> = pages.map(|path| paths::file_name(stem(path))).filter(|name| !name.is_empty()).collect();
    let may_be_source = regex!(r"\.(?:mdx?|markdown|rst|adoc|qmd|ipynb|html|astro|njk)$|/page\.[jt]sx?$");
    sources
        .paths()
        .iter()
        .copied()
        .filter(|path| may_be_source.is_match(path) && names.contains(name_of(path)))
        .collect()
}

/// The last part of the address that a source would usually have.
fn name_of(source: &str) -> &str {
    match paths::without_extension(paths::file_name(source)) {
        "index" | "_index" | "README" | "page" => paths::file_name(paths::folder(source)),
        name => name,
    }
}
