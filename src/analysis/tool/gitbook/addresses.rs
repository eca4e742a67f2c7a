//! The site that GitBook makes, as `.gitbook.yaml` and `SUMMARY.md` show it. Its links name files.

use std::collections::HashSet;

use super::{blocks, heading_ids};
use crate::analysis::language::Language;
use crate::analysis::language::ids::{PageIds, github_ids};
use crate::analysis::language::written::{Markup, Syntax};
use crate::analysis::model::address::{Address, stem};
use crate::analysis::model::finding::Redirect;
use crate::analysis::model::run::Run;
use crate::analysis::repo::SourceFile;
use crate::analysis::repo::snapshot::Files;
use crate::analysis::settings::{self, Insertion, ListFile, Value};
use crate::analysis::text::{paths, quote};
use crate::analysis::tool::addresses::{
    Addressing, Conventions, DocsProject, Forward, Output, OwnLink, Reading, copies, files_below, page_address,
};
use crate::analysis::tool::menu;

pub(super) static ADDRESSING: Addressing = Addressing {
    is_configuration: |path| SETTINGS.contains(&paths::file_name(path)) || paths::file_name(path) == SUMMARY,
    read,
};

const SETTINGS: [&str; 2] = [".gitbook.yaml", ".gitbook.yml"];
const SUMMARY: &str = "SUMMARY.md";
const README: &str = "README.md";
const REDIRECT: &str = "redirect";
/// The links that GitBook writes to what it knows by a number. It puts `/broken` before those that lead nowhere.
const BY_NUMBER: [&str; 3] = ["/pages/", "/files/", "/spaces/"];

struct GitBookConventions {
    /// The file that holds the redirects, or would hold them.
    settings: String,
    root: String,
    /// The files that the summary lists. GitBook sends a link to any other file to the repository.
    listed: HashSet<String>,
    /// The stems of the old addresses whose redirects lead to a page.
    redirected: HashSet<String>,
}

fn read(configuration: &str, files: &dyn Files, _: &[&Run]) -> Option<DocsProject> {
    let folder = paths::folder(configuration);
    let (settings_path, settings) = if paths::file_name(configuration) != SUMMARY {
        (configuration.to_owned(), settings::read(files, configuration))
    } else if is_book_without_settings(folder, files) {
        (paths::join(folder, SETTINGS[0]), Value::table(Vec::new()))
    } else {
        return None;
    };
    let root = paths::join(folder, settings.get("root").text_or("")?);
    let part = |key, default| Some(paths::join(&root, settings.get("structure").get(key).text_or(default)?));
    let (readme, summary) = (part("readme", README)?, part("summary", SUMMARY)?);

    let listed = menu::links(&summary, files).into_iter().map(|url| file_named(&summary, &url, files).page);
    let mut listed: HashSet<_> = listed.chain([readme.clone()]).collect();
    // Without a summary, GitBook makes one from the folders.
    if !files.has(&summary) {
        listed
            .extend(files_below(files, &root).filter(|(_, name)| !name.starts_with('.')).map(|(path, _)| path.into()));
    }
    let page = |(path, name): (&str, &str)| Output {
        source: path.to_owned(),
        address: if path == readme { String::new() } else { address_of(name) },
    };
    let sources = menu::pages(files, &root, &listed).into_iter().filter(|(path, _)| *path != summary);
    let pages: Vec<_> = sources.map(page).collect();
    let includes = files_below(files, &paths::join(&root, ".gitbook/includes")).map(|(path, _)| path.to_owned());
    let partials: Vec<_> = includes.chain(files.has(&summary).then_some(summary)).collect();

    let holders = pages.iter().map(|page| &page.source).chain(&partials);
    let mut own_links: Vec<_> = holders.flat_map(|path| blocks::links(path, files)).collect();
    own_links.extend(redirect_links(&settings_path, &settings, files));
    let redirects = settings.get("redirects").entries().map(|(old, new)| Forward {
        from: paths::join("", old),
        to: new.text().filter(|new| !new.contains("://")).map(|new| address_of(&paths::join("", new))),
    });
    let redirects: Vec<_> = redirects.collect();
    let addresses: HashSet<_> = pages.iter().map(|page| &page.address).collect();
    let working = redirects.iter().filter(|forward| forward.to.as_ref().is_none_or(|to| addresses.contains(to)));
    let redirected = working.map(|forward| stem(&address_of(&forward.from)).to_owned()).collect();
    let mut assets = copies(files, &root, "");
    assets.retain(|asset| !asset.source.ends_with(".md") || asset.address.starts_with(".gitbook/"));
    Some(DocsProject {
        configuration: configuration.to_owned(),
        folders: vec![root.clone()],
        url: None,
        address_settings: Vec::new(),
        pages,
        partials,
        assets,
        generated: Vec::new(),
        own_links,
        redirects,
        computes_redirects: false,
        conventions: Box::new(GitBookConventions { settings: settings_path, root, listed, redirected }),
    })
}

/// Other generators read a `SUMMARY.md` too, but they keep it below the top and have a configuration of their own.
fn is_book_without_settings(folder: &str, files: &dyn Files) -> bool {
    let mut parents = paths::with_folders_above(folder);
    let is_root_of = |parent: &str, name: &str| {
        let path = paths::join(parent, name);
        files.has(&path)
            && settings::read(files, &path)
                .get("root")
                .text_or("")
                .is_none_or(|root| paths::join(parent, root) == folder)
    };
    let is_claimed = parents.any(|parent| {
        files.has(&paths::join(parent, "book.toml")) || SETTINGS.iter().any(|name| is_root_of(parent, name))
    });
    let has_own_folder = files_below(files, &paths::join(folder, ".gitbook")).next().is_some();
    let is_menu = || menu::links(&paths::join(folder, SUMMARY), files).iter().any(|url| url.ends_with(".md"));
    !is_claimed && (folder.is_empty() || has_own_folder) && is_menu()
}

/// The address of the page `guide/setup.md` is `guide/setup/`, and that of `guide/README.md` is `guide/`.
fn address_of(name: &str) -> String {
    match name.strip_suffix(README) {
        Some(folder) if folder.is_empty() || folder.ends_with('/') => folder.to_owned(),
        _ => page_address(name.strip_suffix(".md").unwrap_or(name), true),
    }
}

/// The file that a link means. A folder stands for its `README.md`, and GitBook adds no extension.
fn file_named(holder: &str, url: &str, files: &dyn Files) -> Address {
    let address = Address::in_repository(holder, url);
    let readme = paths::join(&address.page, README);
    let is_there = files.has(&address.page) || files_below(files, &address.page).next().is_some();
    let looks_like_folder = paths::without_fragment(url).ends_with('/') || paths::extension(&address.page).is_none();
    if files.has(&readme) || !is_there && looks_like_folder {
        return Address { page: readme, ..address };
    }
    address
}

/// Like [`file_named`], where GitBook may also take the link for a page's address, which has no extension.
fn file_or_page_named(holder: &str, url: &str, files: &dyn Files) -> Address {
    let address = Address::in_repository(holder, url);
    let page = format!("{}.md", address.page);
    if files.has(&page) { Address { page, ..address } } else { file_named(holder, url, files) }
}

/// The destination of each redirect.
fn redirect_links(path: &str, settings: &Value, files: &dyn Files) -> Vec<OwnLink> {
    let destinations: HashSet<_> = settings.get("redirects").entries().filter_map(|(_, new)| new.text()).collect();
    let (Some(text), Some(yaml)) = (files.text(path), Language::of(path)) else { return Vec::new() };
    let values = (yaml.mentions)(text).into_iter().map(|value| value.span);
    let spans = values.filter(|span| text.get(span.clone()).is_some_and(|value| destinations.contains(value)));
    spans.map(|span| OwnLink { holder: path.to_owned(), span, noun: REDIRECT }).collect()
}

impl Conventions for GitBookConventions {
    fn read(&self, holder: &str, syntax: Syntax, url: &str, files: &dyn Files) -> Reading {
        let in_root = paths::join(&self.root, README);
        if syntax == Syntax::Own(REDIRECT) {
            return Reading::Source(file_or_page_named(&in_root, url.trim_start_matches('/'), files));
        }
        let is_included = holder.contains(".gitbook/includes/");
        if BY_NUMBER.iter().any(|start| url.starts_with(start)) || is_included && url.starts_with('#') {
            return Reading::Unknown;
        }
        let Some(from_root) = url.strip_prefix('/') else { return Reading::Source(file_named(holder, url, files)) };
        // GitBook does not say where such a link starts: at the book's root, at the repository's top or at the server's.
        let in_book = file_or_page_named(&in_root, from_root, files);
        let mut readings = [in_book.clone(), file_or_page_named(holder, url, files)].into_iter();
        match readings.find(|file| files.has(&file.page)) {
            Some(file) => Reading::Source(file),
            None if url.starts_with("/broken/") || paths::extension(paths::without_fragment(url)) == Some("md") => {
                Reading::Source(in_book)
            }
            None => Reading::Address(Address::from_root(url)),
        }
    }

    fn reports_missing_page(&self, _: Syntax, _: &str) -> bool {
        false
    }

    fn reports_missing_anchor(&self) -> bool {
        false
    }

    /// The sources show which files exist. Addresses also depend on the summary's groups and on the site's settings.
    fn sources_show(&self, page: &str) -> bool {
        paths::extension(page).is_some_and(|extension| extension != "html")
    }

    fn doubt_about_source(&self, path: &str) -> Option<String> {
        let address = address_of(&paths::relative_to(&self.root, path));
        // The summary needs the file itself.
        let is_page = Markup::of(path).is_some() && !self.listed.contains(path);
        (is_page && self.redirected.contains(stem(&address))).then(|| {
            let settings = quote(&self.settings);
            format!("The file is missing, but {settings} redirects its address. GitBook may apply that to this link.")
        })
    }

    fn ids(&self, page: &SourceFile<'_>) -> PageIds {
        if self.listed.contains(page.path) || page.path.contains(".gitbook/") {
            return heading_ids::of(page.text());
        }
        // A page that is not in the summary is read on GitHub, and may yet be written for GitBook.
        let (mut ids, in_book) = (github_ids(page.path, page.text()), heading_ids::of(page.text()));
        ids.add_as_possible(in_book);
        ids
    }

    fn insert_redirect(&self, old: &Output, new: &Output, files: &dyn Files) -> Option<Insertion> {
        let file = ListFile { path: &self.settings, text: files.text(&self.settings)? };
        file.below_key("redirects", &self.redirect(old, new).entry)
    }

    fn redirect(&self, old: &Output, new: &Output) -> Redirect {
        Redirect::new(
            format!("`redirects` in {}", quote(&self.settings)),
            format!("{:?}: {:?}", stem(&old.address), paths::relative_to(&self.root, &new.source)),
        )
    }
}
