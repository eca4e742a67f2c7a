//! The site that Antora builds from the components in a repository.
//!
//! Antora checks that an `xref:` names a page, but not that the page has the anchor, so the sources are asked.

use std::collections::HashMap;

use super::components::{self, Component, Components, DESCRIPTOR, Resource};
use crate::analysis::language::ids::{Certainty, PageIds};
use crate::analysis::language::written::Syntax;
use crate::analysis::language::{Language, Noun, asciidoc};
use crate::analysis::model::address::Address;
use crate::analysis::model::finding::Redirect;
use crate::analysis::model::run::Run;
use crate::analysis::model::warning::Kind;
use crate::analysis::repo::SourceFile;
use crate::analysis::repo::snapshot::Files;
use crate::analysis::settings::{self, Insertion, ListFile, Value};
use crate::analysis::text::{group, paths, quote, regex};
use crate::analysis::tool::addresses::{
    Addressing, Conventions, DocsProject, Forward, Output, OwnLink, Reading, files_below, page_address,
    unreadable_setting,
};

pub(super) static ADDRESSING: Addressing =
    Addressing { is_configuration: |path| paths::file_name(path) == DESCRIPTOR, read };

struct Antora {
    components: Components,
    /// Unknown if the playbook is in another repository.
    playbook: Value,
    /// From the file that a page alias names to the page that has the alias.
    aliases: HashMap<String, String>,
}

/// All components make one site, so each descriptor gives the same folders, and the first stands for the project.
fn read(configuration: &str, files: &dyn Files, _: &[&Run]) -> Option<DocsProject> {
    let components = Components::read(files);
    if components.0.first()?.root != paths::folder(configuration) {
        return None;
    }
    let (playbook_path, playbook) = components::playbook(files).unwrap_or((String::new(), Value::unknown()));
    let mut antora = Antora { components, playbook, aliases: HashMap::new() };
    let folders: Vec<_> = antora.components.0.iter().map(|it| paths::join(&it.root, "modules")).collect();
    let (mut pages, mut assets, mut partials, mut own_links) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (path, _) in folders.iter().flat_map(|folder| files_below(files, folder)) {
        let is_text = path.ends_with(".adoc");
        match antora.address(path) {
            Some(address) if is_text => pages.push(Output { source: path.to_owned(), address }),
            Some(address) => assets.push(Output { source: path.to_owned(), address }),
            None if is_text => partials.push(path.to_owned()),
            None => {}
        }
        if is_text && Resource::of(path).is_none_or(|resource| ["page", "partial"].contains(&resource.family)) {
            own_links.extend(references(path, files.text(path).unwrap_or_default()));
        }
    }
    let mut redirects = Vec::new();
    for page in &pages {
        for old in aliases(files.text(&page.source).unwrap_or_default()) {
            let Some(old) = antora.components.path_of(&old, "page", &page.source) else { continue };
            redirects.extend(antora.address(&old).map(|from| Forward { from, to: Some(page.address.clone()) }));
            antora.aliases.insert(old, page.source.clone());
        }
    }
    let descriptors = antora.components.0.iter().map(|component| paths::join(&component.root, DESCRIPTOR));
    let own_settings = descriptors.flat_map(|path| settings::lines_of_keys(files, &path, &["name", "version"]));
    let site_settings =
        settings::lines_of_keys(files, &playbook_path, &["html_extension_style", "latest_version_segment"]);
    Some(DocsProject {
        configuration: configuration.to_owned(),
        folders,
        url: antora.playbook.get("site").get("url").text().and_then(|url| url.parse().ok()),
        address_settings: own_settings.chain(site_settings).collect(),
        pages,
        partials,
        assets,
        generated: ["404.html", "sitemap.xml"].map(String::from).into(),
        own_links,
        redirects,
        computes_redirects: false,
        conventions: Box::new(antora),
    })
}

/// The references to an anchor of another page. The log reports every problem with the other references.
fn references(path: &str, text: &str) -> Vec<OwnLink> {
    let mentions = Language::of(path).map(|language| (language.mentions)(text)).unwrap_or_default();
    let names_anchor = |id: &str| id.contains(".adoc#") && !id.contains('{');
    let links =
        mentions.into_iter().filter(|it| it.kind == Kind::Any && text.get(it.span.clone()).is_some_and(names_anchor));
    links.map(|mention| OwnLink { holder: path.to_owned(), span: mention.span, noun: "reference" }).collect()
}

/// The attribute `page-aliases`, whose value may go on over several lines.
fn alias_list(text: &str) -> Option<regex::Match<'_>> {
    regex!(r"(?m)^:page-aliases:((?:.*\\\r?\n)*.*\S)").captures(text)?.get(1)
}

fn aliases(text: &str) -> impl Iterator<Item = String> {
    let ids = alias_list(text).map_or("", |list| list.as_str()).split(',');
    let ids = ids.map(|id| id.trim_matches(|sign: char| sign.is_whitespace() || sign == '\\'));
    ids.filter(|id| !id.is_empty()).map(|id| format!("{}.adoc", id.trim_end_matches(".adoc")))
}

impl Antora {
    /// `None` for a file that is not published.
    fn address(&self, file: &str) -> Option<String> {
        let resource = Resource::of(file).filter(|it| !it.path.split('/').any(|part| part.starts_with(['_', '.'])))?;
        let component = self.components.at(resource.root)?;
        let urls = self.playbook.get("urls");
        let version = match (component.version().unwrap_or_default(), urls.get("latest_version_segment").text()) {
            (version, Some(segment)) if !version.is_empty() && self.is_only_version(component) => segment,
            (version, _) => version,
        };
        let folder = component.folder_in_site(version, resource.module);
        match resource.family {
            "page" => {
                let name = paths::join(&folder, resource.path.strip_suffix(".adoc")?);
                Some(page_address(&name, urls.get("html_extension_style").text() == Some("indexify")))
            }
            "image" | "attachment" => Some(paths::join(&folder, &format!("_{}s/{}", resource.family, resource.path))),
            _ => None,
        }
    }

    fn is_only_version(&self, component: &Component) -> bool {
        let is_prerelease = component.settings.get("prerelease").flag_or(false) != Some(false);
        !is_prerelease && self.components.0.iter().filter(|other| other.name == component.name).count() == 1
    }

    /// An AsciiDoc attribute as the component or the playbook sets it. `None` if that cannot be told.
    fn attribute<'a>(&'a self, page: &str, name: &str, default: &'a str) -> Option<&'a str> {
        let component = self.components.at(Resource::of(page)?.root)?;
        let [site, own] =
            [&self.playbook, &component.settings].map(|it| it.get("asciidoc").get("attributes").get(name));
        // The playbook wins, unless its value ends in `@`.
        let text = match (site.text(), own.text()) {
            (Some(site), _) if !site.ends_with('@') => site,
            (_, Some(own)) => own,
            _ => site.text_or(default)?,
        };
        Some(text.trim_end_matches('@'))
    }

    /// The id of a page, as another page's `page-aliases` must write it.
    fn alias(&self, old: &Output, new: &Output) -> Option<String> {
        let (old, new) = (Resource::of(&old.source)?, Resource::of(&new.source)?);
        Some(match (old.root == new.root, old.module == new.module) {
            (true, true) => old.path.to_owned(),
            (true, false) => format!("{}:{}", old.module, old.path),
            (false, _) => format!("{}:{}:{}", self.components.at(old.root)?.name, old.module, old.path),
        })
    }
}

impl Conventions for Antora {
    fn read(&self, holder: &str, syntax: Syntax, url: &str, files: &dyn Files) -> Reading {
        // Another version is built from another branch.
        if !matches!(syntax, Syntax::Own(_)) || url.contains('@') {
            return Reading::Unknown;
        }
        let Some(path) = self.components.path_of(url, "page", holder) else { return Reading::Unknown };
        let page = if files.has(&path) { &path } else { self.aliases.get(&path).unwrap_or(&path) };
        // A partial's reference starts from whichever page includes the partial, which may be in another module.
        if !files.has(page) && Resource::of(holder).is_some_and(|resource| resource.family == "partial") {
            return Reading::Unknown;
        }
        Reading::Source(Address::new(page, url.split_once('#').map(|(_, anchor)| anchor)))
    }

    fn reports_missing_page(&self, syntax: Syntax, _: &str) -> bool {
        matches!(syntax, Syntax::Own(_))
    }

    fn reports_missing_anchor(&self) -> bool {
        false
    }

    fn doubt_about_missing(&self, _: &str) -> Option<String> {
        let component = self.components.0.iter().find(|component| component.version().is_none())?;
        Some(unreadable_setting("version", &paths::join(&component.root, DESCRIPTOR)))
    }

    fn included_file(&self, holder: &str, name: &str) -> Option<String> {
        self.components.path_of(name, "", holder)
    }

    fn ids(&self, page: &SourceFile<'_>) -> PageIds {
        let (text, mut ids) = (page.text(), PageIds::default());
        let [prefix, separator] = ["idprefix", "idseparator"].map(|name| self.attribute(page.path, name, "_"));
        let (styles, certainty) = match prefix.zip(separator) {
            Some(style) => (vec![style], Certainty::Certain),
            // Nearly every playbook has one of these.
            None => (vec![("_", "_"), ("", "-"), ("", "_")], Certainty::Likely),
        };
        for (prefix, separator) in styles {
            for definition in asciidoc::definitions_with_ids(text, prefix, separator) {
                let line = text.get(definition.at..).and_then(|rest| rest.lines().next()).unwrap_or_default();
                let has_markup =
                    regex!(r"[{\[<&*_`+#]|\((?:C|R|TM)\)|--|\.\.\.|[-=]>").is_match(line.trim_start_matches('#'));
                match definition.noun {
                    Noun::Id => ids.add(Noun::Id, definition.at, definition.name, Certainty::Certain),
                    Noun::Heading if has_markup => {
                        ids.add(Noun::Heading, definition.at, definition.name, Certainty::Likely);
                        ids.add_unclear(&regex!(r"\{[^}]*\}|\S*\[|\(\w+\)|&\w*;?|<[^>]*>").replace_all(line, "*"));
                    }
                    Noun::Heading => ids.add(Noun::Heading, definition.at, definition.name, certainty),
                    _ => {}
                }
            }
        }
        // Raw HTML, a computed id or text from elsewhere may give any id.
        let includes = regex!(r"(?m)^include::(?<id>[^\[\n]+)\[").captures_iter(text);
        let mut pages = includes.map(|found| group(&found, "id")).filter(|id| id.ends_with(".adoc"));
        let is_elsewhere =
            |id: &str| id.contains(['{', '@']) || id.contains("://") || self.included_file(page.path, id).is_none();
        ids.is_incomplete = pages.any(is_elsewhere) || regex!(r"(?m)^\+{4}|\[(?:\[|#|id=)[\w-]*\{").is_match(text);
        ids
    }

    fn redirect(&self, old: &Output, new: &Output) -> Redirect {
        let alias = self.alias(old, new).unwrap_or_default();
        Redirect::new(format!("the header of {}", quote(&new.source)), format!(":page-aliases: {alias}"))
    }

    fn insert_redirect(&self, old: &Output, new: &Output, files: &dyn Files) -> Option<Insertion> {
        let alias = self.alias(old, new).filter(|alias| regex!(r"^[\w:./-]+$").is_match(alias))?;
        let file = ListFile { path: &new.source, text: files.text(&new.source)? };
        if self.aliases.is_empty() {
            return None;
        }
        if let Some(list) = alias_list(file.text) {
            return Some(Insertion { path: new.source.clone(), offset: list.end(), text: format!(", {alias}") });
        }
        // The lines for the author and the revision must follow the title, so the attribute ends the header.
        let header = regex!(r"(?m)^\u{feff}?= .*(?:\n[^\r\n].*)*").find(file.text)?;
        Some(file.lines_after(header.start() + header.as_str().trim_end().len(), &format!(":page-aliases: {alias}")))
    }
}
