//! The site that Mintlify makes. Its links name addresses, which are the paths of files without their extensions.

use std::collections::HashSet;

use super::heading_ids;
use super::settings::{MENU_ENTRY, MintlifySettings, REDIRECT, chosen_addresses};
use crate::analysis::language::ids::PageIds;
use crate::analysis::language::outside_fences;
use crate::analysis::language::written::Syntax;
use crate::analysis::model::address::{Address, stem};
use crate::analysis::model::finding::Redirect;
use crate::analysis::model::run::Run;
use crate::analysis::repo::SourceFile;
use crate::analysis::repo::snapshot::Files;
use crate::analysis::settings::{Insertion, ListFile, json_with_spans};
use crate::analysis::text::{paths, quote, regex};
use crate::analysis::tool::addresses::{
    Addressing, Conventions, DocsProject, Forward, Output, OwnLink, Reading, files_below, matcher, page_address,
};

pub(super) static ADDRESSING: Addressing =
    Addressing { is_configuration: |path| ["docs.json", "mint.json"].contains(&paths::file_name(path)), read };

const IMPORT: &str = "import";
/// What Mintlify leaves out without being told to.
const UNPUBLISHED: [&str; 6] = [".*", "node_modules", "README.md", "LICENSE.md", "CHANGELOG.md", "CONTRIBUTING.md"];
const GENERATED: [&str; 6] = ["llms.txt", "llms-full.txt", "robots.txt", "sitemap.xml", "skill.md", "mcp"];
/// Each is tried on every missing address.
const MAX_WILDCARDS: usize = 2000;

struct MintlifyConventions {
    configuration: String,
    root: String,
    /// The stem of each page, asset and redirect.
    known: HashSet<String>,
    /// The folders that hold pages.
    page_folders: HashSet<String>,
    api_folders: Vec<String>,
    /// What stands before the wildcard in a redirect's source and in its destination.
    wildcards: Vec<(String, String)>,
    is_incomplete: bool,
}

fn read(configuration: &str, files: &dyn Files, _: &[&Run]) -> Option<DocsProject> {
    let root = paths::folder(configuration);
    if configuration.ends_with("mint.json") && files.has(&paths::join(root, "docs.json")) {
        return None;
    }
    let mut settings = MintlifySettings::read(configuration, files)?;
    let ignored = files.text(&paths::join(root, ".mintignore")).unwrap_or_default();
    let is_unpublished = matcher(&UNPUBLISHED.into_iter().chain(ignored.lines()).collect::<Vec<_>>());

    let (mut pages, mut partials, mut assets) = (Vec::new(), Vec::new(), Vec::new());
    for (path, name) in files_below(files, root).filter(|(_, name)| !is_unpublished(name)) {
        let page = without_page_extension(name);
        if page != name {
            settings.links.extend(imports(path, files));
        }
        if page != name && !is_snippet(name) {
            pages.push(Output { source: path.to_owned(), address: address_of(page) });
            continue;
        }
        partials.extend((page != name).then(|| path.to_owned()));
        assets.push(Output { source: path.to_owned(), address: name.to_owned() });
    }
    let mut generated = Vec::from(GENERATED.map(String::from));
    if !settings.api_folders.is_empty() {
        generated.extend(chosen_addresses(root, files));
    }
    let redirects: Vec<_> = settings.redirects.iter().map(|(from, to)| forward(from, to)).collect();

    let addresses = pages.iter().chain(&assets).map(|output| &output.address);
    let addresses = addresses.chain(&generated).chain(redirects.iter().map(|forward| &forward.from));
    let folders =
        pages.iter().flat_map(|page| stem(&page.address).match_indices('/').map(|(end, _)| &page.address[..end]));
    settings.api_folders.sort();
    settings.api_folders.dedup();
    let mintlify = MintlifyConventions {
        configuration: configuration.to_owned(),
        root: root.to_owned(),
        known: addresses.map(|address| stem(address).to_owned()).collect(),
        page_folders: folders.map(String::from).collect(),
        api_folders: settings.api_folders,
        wildcards: settings.redirects.iter().filter_map(|(from, to)| wildcard(from, to)).take(MAX_WILDCARDS).collect(),
        is_incomplete: settings.is_incomplete,
    };
    Some(DocsProject {
        configuration: configuration.to_owned(),
        folders: vec![root.to_owned()],
        url: None,
        address_settings: Vec::new(),
        pages,
        partials,
        assets,
        generated,
        own_links: settings.links,
        redirects,
        computes_redirects: false,
        conventions: Box::new(mintlify),
    })
}

fn without_page_extension(path: &str) -> &str {
    path.strip_suffix(".mdx").or_else(|| path.strip_suffix(".md")).unwrap_or(path)
}

fn is_snippet(name: &str) -> bool {
    name.starts_with("snippets/") || name.starts_with("_snippets/")
}

/// Every page counts as a folder, since Mintlify serves it with and without a last slash.
fn address_of(page: &str) -> String {
    page_address(page, true)
}

/// `import Storm from "/snippets/storm.mdx"`. Any other name is a package's.
fn imports(path: &str, files: &dyn Files) -> Vec<OwnLink> {
    let text = files.text(path).unwrap_or_default();
    let import = regex!(r#"(?m)^import [^"'`;]*? from +["']([./][^"'\n]*\.(?:mdx?|jsx))["']"#);
    let spans = import.captures_iter(text).filter_map(|found| Some(found.get(1)?.range())).collect();
    outside_fences(text, spans)
        .into_iter()
        .map(|span| OwnLink { holder: path.to_owned(), span, noun: IMPORT })
        .collect()
}

fn forward(from: &str, to: &str) -> Forward {
    let from = from.trim_start_matches('/');
    match from.find([':', '*', '(']) {
        Some(pattern) => Forward { from: format!("{}*", &from[..pattern]), to: None },
        None => Forward {
            from: Address::from_root(from).page.trim_end_matches('/').to_owned(),
            to: (!to.contains(':')).then(|| without_page_extension(to).to_owned()),
        },
    }
}

/// The fronts of a redirect that keeps the rest of an address: `/beta/:slug*` to `/services/:slug*`.
fn wildcard(from: &str, to: &str) -> Option<(String, String)> {
    let front = |pattern: &str| {
        let (front, name) = pattern.trim_start_matches('/').strip_suffix('*')?.split_once(':')?;
        (name.chars().all(char::is_alphanumeric) && !front.contains(['*', '('])).then(|| front.to_owned())
    };
    Some((front(from)?, front(to)?))
}

impl MintlifyConventions {
    /// The address that a path from the root leads to.
    fn arrival(&self, path: &str) -> String {
        if self.known.contains(path) {
            return path.to_owned();
        }
        let page = without_page_extension(path);
        if self.known.contains(stem(page)) {
            return page.to_owned();
        }
        let moved = self.wildcards.iter().find_map(|(old, new)| Some(format!("{new}{}", page.strip_prefix(old)?)));
        moved.unwrap_or_else(|| page.to_owned())
    }

    fn has(&self, page: &str) -> bool {
        self.known.contains(stem(page))
    }
}

impl Conventions for MintlifyConventions {
    fn read(&self, holder: &str, syntax: Syntax, url: &str, _: &dyn Files) -> Reading {
        let name = paths::relative_to(&self.root, holder);
        let Address { page: from_file, anchor } = Address::in_repository(&name, url);
        if syntax == Syntax::Own(IMPORT) {
            return Reading::Source(Address::new(paths::join(&self.root, &from_file), None));
        }
        let from_root = self.arrival(&paths::join("", &Address::from_root(url).page));
        if url.starts_with('/') || [Syntax::Own(MENU_ENTRY), Syntax::Own(REDIRECT)].contains(&syntax) {
            return Reading::Address(Address { page: from_root, anchor });
        }
        // A snippet's relative link counts from each page that imports the snippet.
        if is_snippet(&name) {
            return Reading::Unknown;
        }
        // Some components start a path such as `guides/setup` at the root.
        let from_file = self.arrival(&from_file);
        let may_start_at_root = syntax == Syntax::Html && !url.starts_with(['.', '#', '?']);
        let starts_at_root = may_start_at_root && !self.has(&from_file) && self.has(&from_root);
        Reading::Address(Address { page: if starts_at_root { from_root } else { from_file }, anchor })
    }

    fn reports_missing_page(&self, _: Syntax, _: &str) -> bool {
        false
    }

    fn reports_missing_anchor(&self) -> bool {
        false
    }

    fn may_generate(&self, page: &str) -> bool {
        let page = stem(page);
        let is_in = |folder: &String| format!("/{page}/").contains(&format!("/{folder}/")) || folder.is_empty();
        // A folder may lead to its first page, and a site below `/docs` may be linked with that in front.
        self.is_incomplete
            || self.api_folders.iter().any(is_in)
            || self.page_folders.contains(page)
            || page.strip_prefix("docs/").is_some_and(|rest| self.has(rest))
            || page.ends_with("rss.xml")
            || page.starts_with(".well-known/")
    }

    fn sources_show(&self, page: &str) -> bool {
        // An import names a file, which no API's description can add.
        without_page_extension(page) != page || self.has(page) || !self.may_generate(page)
    }

    fn ids(&self, page: &SourceFile<'_>) -> PageIds {
        heading_ids::of(page.text())
    }

    fn insert_redirect(&self, old: &Output, new: &Output, files: &dyn Files) -> Option<Insertion> {
        let file = ListFile { path: &self.configuration, text: files.text(&self.configuration)? };
        let all = json_with_spans(file.text);
        // JSON allows a comma only before another entry.
        let list = Some(all.get("redirects")).filter(|list| !list.items().is_empty())?;
        file.first_in_brackets(&list.span, self.redirect(old, new).entry.trim_end_matches(','))
    }

    fn redirect(&self, old: &Output, new: &Output) -> Redirect {
        let [old, new] = [old, new].map(|page| format!("/{}", stem(&page.address)));
        Redirect::new(
            format!("`redirects` in {}", quote(&self.configuration)),
            format!(r#"{{ "source": {old:?}, "destination": {new:?} }},"#),
        )
    }
}
