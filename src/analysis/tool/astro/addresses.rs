//! The site that Starlight builds. Any other Astro site makes its routes in code.

use crate::analysis::language::FrontMatter;
use crate::analysis::language::ids::{Certainty, PageIds, slug};
use crate::analysis::language::{Noun, written::Syntax};
use crate::analysis::model::address::Address;
use crate::analysis::model::finding::Redirect;
use crate::analysis::model::run::Run;
use crate::analysis::repo::SourceFile;
use crate::analysis::repo::snapshot::Files;
use crate::analysis::settings::{self, Value};
use crate::analysis::text::{paths, quote, regex};
use crate::analysis::tool::addresses::{
    Addressing, Conventions, DocsProject, Forward, Output, OwnLink, Reading, copies, files_below, page_address,
};
use crate::analysis::tool::own_links::{self, MENU_ENTRY};
use crate::analysis::tool::{heading_ids, routes};

pub(super) static ADDRESSING: Addressing = Addressing { is_configuration, read };

/// A menu entry that names its page by slug, which the build checks. It does not check one that has a `link`.
const SLUG_ENTRY: &str = "sidebar entry";

fn is_configuration(path: &str) -> bool {
    regex!(r"^astro\.config\.[cm]?[jt]s$").is_match(paths::file_name(path))
}

struct Starlight {
    configuration: String,
    /// The path at which the site is served, without a last slash. `None` where that is computed.
    base: Option<String>,
    /// The folder of the default language, which the sidebar leaves out.
    default_locale: String,
    is_validated: bool,
}

fn read(configuration: &str, files: &dyn Files, runs: &[&Run]) -> Option<DocsProject> {
    let script = settings::read(files, configuration);
    let astro = script.unwrapped();
    let options = astro.get("integrations").items().iter().find(|it| it.function_name() == Some("starlight"))?;
    let options = options.unwrapped();
    let root = paths::folder(configuration);
    let source_folder = paths::join(root, astro.get("srcDir").text_or("src")?);
    // Such a function gives each page a slug of its own making.
    let collections =
        files_below(files, &source_folder).filter(|(_, name)| regex!(r"^content[./]config\.").is_match(name));
    if collections.filter_map(|(path, _)| files.text(path)).any(|text| text.contains("generateId")) {
        return None;
    }
    let folder = paths::join(&source_folder, "content/docs");
    let as_folder = astro.get("build").get("format").text_or("directory")? == "directory";
    let mut pages = Vec::new();
    let mut own_links = menu(configuration, files.text(configuration)?, options);
    for (path, name) in files_below(files, &folder) {
        let text = files.text(path).unwrap_or_default();
        if let Some(slug) = slug_of(name, text) {
            pages.push(Output { source: path.to_owned(), address: page_address(&slug, as_folder) });
            own_links.extend(own_links::in_front_matter(path, text));
        }
    }

    let default_locale = match options.get("defaultLocale").text_or("root")? {
        locale if locale == "root" || options.get("locales").is_null() => String::new(),
        locale => format!("{locale}/"),
    };
    let mut generated = vec!["404.html".to_owned()];
    // A language shows the default language's page where it has no translation.
    for (locale, _) in options.get("locales").entries().filter(|(locale, _)| *locale != "root") {
        let originals = pages.iter().filter_map(|page| page.address.strip_prefix(&default_locale));
        generated.extend(originals.map(|address| format!("{locale}/{address}")));
    }
    let own_pages = files_below(files, &paths::join(&source_folder, "pages"));
    generated.extend(own_pages.map(|(_, name)| page_address(paths::without_extension(name), as_folder)));

    let base = astro.get("base").text_or("").map(|base| format!("/{base}/").replace("//", "/"));
    let base = base.map(|base| base.trim_end_matches('/').to_owned());
    let url = astro
        .get("site")
        .text()
        .zip(base.as_deref())
        .and_then(|(site, base)| url::Url::parse(site).ok()?.join(&format!("{base}/")).ok()?.as_str().parse().ok());
    let starlight = Starlight {
        configuration: configuration.to_owned(),
        base,
        default_locale,
        is_validated: runs.iter().any(|run| !run.skips_plain_links),
    };
    Some(DocsProject {
        url,
        pages,
        assets: copies(files, &paths::join(root, astro.get("publicDir").text_or("public")?), ""),
        generated,
        own_links,
        redirects: astro.get("redirects").entries().map(|(from, to)| starlight.forward(from, to)).collect(),
        computes_redirects: astro.get("redirects").is_incomplete(),
        ..DocsProject::new(configuration, vec![folder], starlight)
    })
}

/// `None` for a file that is no published page. `name` is its path from the folder of pages.
fn slug_of(name: &str, text: &str) -> Option<String> {
    let is_page = matches!(paths::extension(name)?, "md" | "mdx" | "mdoc" | "markdown");
    let front_matter = FrontMatter::of(text);
    if !is_page || paths::file_name(name).starts_with('_') || front_matter.is_true("draft") {
        return None;
    }
    Some(match front_matter.text("slug") {
        Some(own) if own.trim_matches('/').is_empty() => "index".to_owned(),
        Some(own) => own.trim_matches('/').to_owned(),
        None => paths::without_extension(name).split('/').map(slug::github).collect::<Vec<_>>().join("/"),
    })
}

fn menu(configuration: &str, text: &str, options: &Value) -> Vec<OwnLink> {
    let sidebar = options.get("sidebar");
    let entries = sidebar.descendants();
    let lists = entries.iter().map(|entry| entry.get("items")).chain([sidebar]);
    let slugs = lists.flat_map(Value::items).chain(entries.iter().map(|entry| entry.get("slug")));
    let links = entries.iter().map(|entry| (entry.get("link"), MENU_ENTRY));
    let all = slugs.map(|slug| (slug, SLUG_ENTRY)).chain(links);
    all.filter_map(|(value, noun)| own_links::in_script(configuration, text, value, noun)).collect()
}

impl Starlight {
    /// `'/old': '/new'`, `'/old/[...rest]': { destination: '/new/[...rest]' }`
    fn forward(&self, from: &str, to: &Value) -> Forward {
        let from = from.trim_start_matches('/');
        if let Some((front, _)) = from.split_once('[') {
            return Forward { from: format!("{front}*"), to: None };
        }
        let to = to.text().or(to.get("destination").text()).and_then(|to| self.below_base(to));
        Forward { from: from.to_owned(), to: to.map(|address| address.page) }
    }

    fn below_base(&self, url: &str) -> Option<Address> {
        let rest = url.strip_prefix(self.base.as_deref()?)?;
        (rest.is_empty() || rest.starts_with(['/', '#'])).then(|| Address::from_root(rest))
    }
}

impl Conventions for Starlight {
    fn read(&self, holder: &str, syntax: Syntax, url: &str, files: &dyn Files) -> Reading {
        let path = paths::without_fragment(url);
        match syntax {
            Syntax::Own(SLUG_ENTRY | MENU_ENTRY) if url.contains(':') => Reading::Unknown,
            Syntax::Own(SLUG_ENTRY | MENU_ENTRY) => {
                Reading::Address(Address::from_root(&format!("{}{url}", self.default_locale)))
            }
            _ if path.starts_with('/') => self.below_base(url).map_or(Reading::Unknown, Reading::Address),
            // An alias of the bundler's, such as `~/assets/a.png`.
            _ if path.starts_with(['~', '@']) || path.starts_with("src/") => Reading::Unknown,
            // Pictures are bundled, and a plugin may turn a link to a source into one to its page.
            Syntax::Markdown if routes::names_asset(path) || matches!(paths::extension(path), Some("md" | "mdx")) => {
                let source = Address::in_repository(holder, url);
                // Such a plugin may just drop the extension, so that the link outlives a change from `.md` to `.mdx`.
                let as_mdx = format!("{}x", source.page);
                let has_changed = source.page.ends_with(".md") && !files.has(&source.page) && files.has(&as_mdx);
                Reading::Source(if has_changed { Address { page: as_mdx, ..source } } else { source })
            }
            _ => Reading::AsWritten,
        }
    }

    fn reports_missing_page(&self, syntax: Syntax, url: &str) -> bool {
        match syntax {
            Syntax::Own(noun) => noun == SLUG_ENTRY,
            _ => self.is_validated && url.starts_with('/'),
        }
    }

    fn reports_missing_anchor(&self) -> bool {
        self.is_validated
    }

    fn ids(&self, page: &SourceFile<'_>) -> PageIds {
        let mut ids = heading_ids::by_slug(page, Some(slug::github));
        ids.add(Noun::Id, 0, "_top", Certainty::Likely);
        ids
    }

    fn redirect(&self, old: &Output, new: &Output) -> Redirect {
        let base = self.base.as_deref().unwrap_or_default();
        Redirect::new(
            format!("`redirects` in {}", quote(&self.configuration)),
            format!("{:?}: {:?},", format!("/{}", old.address), format!("{base}/{}", new.address)),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::tool::testing::{addresses, project};

    #[test]
    fn a_page_has_the_slug_of_its_path_or_its_own() {
        let files = [
            ("astro.config.mjs", "export default defineConfig({ integrations: [starlight({ title: 'A' })] })"),
            ("src/content/docs/My Guide/index.mdx", ""),
            ("src/content/docs/_part.md", ""),
            ("src/content/docs/a.md", "---\nslug: b/c\n---\n"),
            ("src/content/docs/d.md", "---\ndraft: true\n---\n"),
            ("src/content/docs/v1.2.md", ""),
        ];
        assert_eq!(addresses(project(&ADDRESSING, &files)), ["my-guide/", "b/c/", "v12/"]);
        assert!(project(&ADDRESSING, &[("astro.config.mjs", "export default { integrations: [mdx()] }")]).is_none());
    }
}
