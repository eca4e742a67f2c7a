//! The site that Sphinx builds, as `conf.py` shows it.

use std::collections::{HashMap, HashSet};

use super::redirects::{Extension, RedirectEntry};
use super::settings::{FILE_NAME, SphinxSettings};
use super::{extlinks, heading_ids};
use crate::analysis::language::ids::PageIds;
use crate::analysis::language::written::{ScannedLink, Syntax};
use crate::analysis::model::address::{Address, stem};
use crate::analysis::model::finding::Redirect;
use crate::analysis::model::run::{Run, Scope};
use crate::analysis::repo::SourceFile;
use crate::analysis::repo::snapshot::Files;
use crate::analysis::settings::{self, Insertion};
use crate::analysis::text::{paths, quote, regex};
use crate::analysis::tool::addresses::{
    Addressing, Conventions, DocsProject, Forward, Output, OwnLink, Reading, copies, files_below, matcher,
    page_address, unreadable_setting,
};

pub(super) static ADDRESSING: Addressing =
    Addressing { is_configuration: |path| paths::file_name(path) == FILE_NAME, read };

const ADDRESS_SETTINGS: &[&str] =
    &["html_file_suffix", "source_suffix", "exclude_patterns", "include_patterns", "html_baseurl"];

struct SphinxConventions {
    settings: SphinxSettings,
    suffixes: Vec<String>,
    /// The builder is `dirhtml`.
    pages_are_folders: bool,
    /// The stems of old addresses whose redirects need an extension that may not be loaded.
    doubtful_redirects: HashSet<String>,
    /// Where each destination in `redirects` leads. It starts at its old page, so the same text can lead to several.
    destinations: HashMap<String, Option<Address>>,
    /// The built pages that the logs name as missing targets. `None` without a log.
    refused_pages: Option<HashSet<String>>,
}

fn read(configuration: &str, files: &dyn Files, runs: &[&Run]) -> Option<DocsProject> {
    let code = files.text(configuration)?;
    let settings = SphinxSettings::read(configuration, files);
    let mut sphinx = SphinxConventions {
        suffixes: settings.source_suffixes().into_iter().map(String::from).collect(),
        pages_are_folders: builds_folders(files, runs),
        doubtful_redirects: HashSet::new(),
        destinations: HashMap::new(),
        refused_pages: (!runs.is_empty()).then(|| refused_pages(runs)),
        settings,
    };
    let pages = sphinx.pages(files);
    // Other programs have a `conf.py` too.
    let names_root = ["master_doc", "root_doc"].iter().any(|name| sphinx.settings.sets(name));
    if !names_root && !pages.iter().any(|page| page.address.is_empty()) {
        return None;
    }
    let (redirects, own_links) = sphinx.read_redirects(files);
    let settings = &sphinx.settings;
    let has_own_function = regex!(r"(?m)^def \w*redirect").is_match(code);
    Some(DocsProject {
        configuration: configuration.to_owned(),
        folders: vec![settings.folder().to_owned()],
        url: settings.get("html_baseurl").usual().text().and_then(|url| url.parse().ok()),
        address_settings: settings::lines_of_keys(files, configuration, ADDRESS_SETTINGS),
        pages,
        assets: sphinx.assets(files),
        generated: sphinx.generated(files, runs),
        partials: Vec::new(),
        own_links,
        redirects,
        computes_redirects: has_own_function || Extension::ALL.iter().any(|it| it.is_computed(settings)),
        conventions: Box::new(sphinx),
    })
}

fn refused_pages(runs: &[&Run]) -> HashSet<String> {
    let references = runs.iter().flat_map(|run| &run.warnings).filter_map(|warning| warning.reference.as_ref());
    references.filter_map(|reference| built_page_name(&reference.target)).map(String::from).collect()
}

/// `setup.html` of `../guide/setup.html#wiring`
fn built_page_name(url: &str) -> Option<&str> {
    Some(paths::file_name(paths::without_fragment(url))).filter(|name| name.ends_with(".html"))
}

fn builds_folders(files: &dyn Files, runs: &[&Run]) -> bool {
    if let Some(run) = runs.iter().find(|run| run.builder.as_deref() == Some("html")) {
        return run.writes_folders;
    }
    [".readthedocs.yaml", ".readthedocs.yml"].into_iter().any(|path| {
        let hosted = settings::read(files, path);
        hosted
            .descendants()
            .iter()
            .filter_map(|value| value.text())
            .any(|text| regex!("dirhtml|htmldir").is_match(text))
    })
}

impl SphinxConventions {
    fn pages(&self, files: &dyn Files) -> Vec<Output> {
        let matches_any = |names: &[&str]| {
            let patterns = names.iter().flat_map(|name| self.settings.list(name));
            let patterns: Vec<_> = patterns.map(|pattern| format!("/{pattern}")).collect();
            matcher(&patterns.iter().map(String::as_str).collect::<Vec<_>>())
        };
        let is_excluded = matches_any(&["exclude_patterns", "templates_path", "html_static_path", "html_extra_path"]);
        let is_included = matches_any(&["include_patterns"]);
        let includes_all =
            self.settings.get("include_patterns").is_incomplete() || !self.settings.sets("include_patterns");
        let sources = files_below(files, self.settings.folder()).filter_map(|(path, name)| {
            let document = self.document(name)?;
            let is_built = !is_excluded(name) && (includes_all || is_included(name));
            is_built.then(|| Output { source: path.to_owned(), address: self.address(document) })
        });
        sources.collect()
    }

    /// Each entry of the two lists is a folder whose content is copied, or a single file.
    fn assets(&self, files: &dyn Files) -> Vec<Output> {
        let mut assets = Vec::new();
        for (name, address) in [("html_static_path", "_static"), ("html_extra_path", "")] {
            for source in self.settings.list(name).map(|from| paths::join(self.settings.folder(), from)) {
                if files.has(&source) {
                    assets.push(Output { address: paths::join(address, paths::file_name(&source)), source });
                } else {
                    assets.extend(copies(files, &source, address));
                }
            }
        }
        assets
    }

    fn generated(&self, files: &dyn Files, runs: &[&Run]) -> Vec<String> {
        // The log also names the pages that an extension wrote.
        let read = runs.iter().flat_map(|run| match &run.scope {
            Scope::Fresh { read } => Some(read),
            _ => None,
        });
        let additional = self.settings.get("html_additional_pages").entries().map(|(name, _)| name);
        let documents =
            read.flatten().map(String::as_str).chain(additional).chain(["genindex", "py-modindex", "search"]);
        let is_picture = |name: &str| regex!(r"\.(?:png|jpe?g|gif|svg|webp)$").is_match(name);
        let pictures = files_below(files, self.settings.folder()).filter(|(_, name)| is_picture(name));
        let pictures = pictures.map(|(path, _)| format!("_images/{}", paths::file_name(path)));
        documents.map(|name| self.address(name)).chain(pictures).chain(["objects.inv".to_owned()]).collect()
    }

    /// A file's name without its suffix. `None` for a file that is no page.
    fn document<'a>(&self, name: &'a str) -> Option<&'a str> {
        self.suffixes.iter().find_map(|suffix| name.strip_suffix(suffix))
    }

    fn address(&self, document: &str) -> String {
        match self.settings.get("html_file_suffix").usual().text() {
            Some(suffix) if suffix != ".html" && !self.pages_are_folders => format!("{document}{suffix}"),
            _ => page_address(document, self.pages_are_folders),
        }
    }

    /// The redirects that are built, and those of their destinations that no log checks.
    fn read_redirects(&mut self, files: &dyn Files) -> (Vec<Forward>, Vec<OwnLink>) {
        let (mut forwards, mut links) = (Vec::new(), Vec::new());
        for extension in Extension::ALL {
            let is_loaded = self.settings.has_extension(extension.module());
            for entry in extension.entries(&self.settings, files) {
                let forward = self.forward(extension, &entry);
                if is_loaded.is_none() {
                    self.doubtful_redirects.insert(stem(&forward.from).to_owned());
                }
                if is_loaded != Some(true) {
                    continue;
                }
                if let (Extension::Reredirects, Some(url), Some(span), Some(to)) =
                    (extension, entry.new, entry.span, &forward.to)
                {
                    let address = Some(Address::from_root(to));
                    let known = self.destinations.entry(url).or_insert(address.clone());
                    if *known != address {
                        *known = None;
                    }
                    links.push(OwnLink { holder: self.settings.path.clone(), span, noun: "redirect" });
                }
                forwards.push(forward);
            }
        }
        (forwards, links)
    }

    fn forward(&self, extension: Extension, entry: &RedirectEntry) -> Forward {
        if extension == Extension::Rediraffe {
            let address = |name: &str| self.address(self.document(name).unwrap_or(paths::without_extension(name)));
            return Forward { from: address(&entry.old), to: entry.new.as_deref().map(address) };
        }
        // A pattern is matched against the documents that exist, so it keeps no removed page alive.
        let from = self.address(&entry.old);
        let is_pattern = entry.old.contains(['*', '?', '[']);
        let url = entry.new.as_deref().filter(|url| !is_pattern && !url.contains([':', '$']) && !url.starts_with('/'));
        let to = url.map(|url| format!("{}/{url}", paths::folder(&from)));
        Forward { to: to.filter(|to| !paths::join("", to).starts_with("..")), from }
    }

    /// The two sides of the entry that leads from one page to another.
    fn redirect_entry(&self, extension: Extension, old: &Output, new: &Output) -> [String; 2] {
        let [old_name, new_name] = [old, new].map(|page| paths::relative_to(self.settings.folder(), &page.source));
        if extension == Extension::Rediraffe {
            return [old_name, new_name];
        }
        let url = paths::relative_to(paths::folder(&old.address), &new.address);
        [self.document(&old_name).unwrap_or(&old_name).to_owned(), if url.is_empty() { "./".to_owned() } else { url }]
    }

    /// Whether the link is published as it is written. Sphinx resolves any other link, and reports it if that fails.
    fn passes_on(&self, syntax: Syntax, url: &str) -> bool {
        let is_picture = regex!(r"(?i)\.(?:png|jpe?g|gif|svg|webp)$").is_match(url);
        // MyST reports a link to a built page, whether that page exists or not. Older parsers pass the link on.
        let is_accepted = |name| self.refused_pages.as_ref().is_some_and(|refused| !refused.contains(name));
        match syntax {
            Syntax::Rst | Syntax::Html => true,
            Syntax::Markdown if built_page_name(url).is_some_and(is_accepted) => true,
            Syntax::Markdown => self.settings.get("myst_all_links_external").flag() == Some(true) && !is_picture,
            _ => false,
        }
    }
}

impl Conventions for SphinxConventions {
    fn read(&self, holder: &str, syntax: Syntax, url: &str, _: &dyn Files) -> Reading {
        // nbsphinx turns a link to a source file into a link to that file's page, in reST too.
        let file = Address::in_repository(holder, paths::without_fragment(url));
        let names_source =
            !url.starts_with(['/', '#']) && self.suffixes.iter().any(|suffix| file.page.ends_with(suffix));
        if syntax == Syntax::Rst && names_source && self.settings.has_extension("nbsphinx") == Some(true) {
            return Reading::Source(file);
        }
        match (syntax, self.destinations.get(url)) {
            (Syntax::Own(_), Some(Some(address))) => Reading::Address(address.clone()),
            _ if self.passes_on(syntax, url) => Reading::AsWritten,
            _ => Reading::Unknown,
        }
    }

    fn reports_missing_page(&self, syntax: Syntax, url: &str) -> bool {
        !matches!(syntax, Syntax::Own(_)) && !self.passes_on(syntax, url)
    }

    fn abbreviated_urls(&self, page: &SourceFile<'_>) -> Vec<ScannedLink> {
        extlinks::urls_of_files(&self.settings, page)
    }

    fn may_generate(&self, _: &str) -> bool {
        self.settings
            .list("extensions")
            .any(|name| regex!("autosummary|autoapi|apidoc|autodoc2|gallery|exhale").is_match(name))
    }

    fn doubt_about_missing(&self, page: &str) -> Option<String> {
        if self.doubtful_redirects.contains(stem(page)) {
            return Some(format!(
                "{} has a redirect for this address, but does not list the extension that builds it.",
                quote(&self.settings.path)
            ));
        }
        Some(unreadable_setting(self.settings.unreadable()?, &self.settings.path))
    }

    fn ids(&self, page: &SourceFile<'_>) -> PageIds {
        heading_ids::in_site(page)
    }

    fn ids_in_source_links(&self, page: &SourceFile<'_>) -> PageIds {
        heading_ids::in_markdown_links(page, self.settings.myst_anchor_depth())
    }

    fn link_to_label(&self, text: &str, label: &str) -> Option<String> {
        Some(if text.is_empty() { format!(":ref:`{label}`") } else { format!(":ref:`{text} <{label}>`") })
    }

    fn redirect(&self, old: &Output, new: &Output) -> Redirect {
        let extension = Extension::preferred(&self.settings);
        let [old, new] = self.redirect_entry(extension, old, new);
        extension.advice(&self.settings, &old, &new)
    }

    fn insert_redirect(&self, old: &Output, new: &Output, files: &dyn Files) -> Option<Insertion> {
        let extension = Extension::preferred(&self.settings);
        let [old, new] = self.redirect_entry(extension, old, new);
        extension.insertion(&self.settings, &old, &new, files)
    }
}
