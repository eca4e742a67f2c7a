//! The only reader of `window.$docsify` in a site's `index.html`.

use regex::Regex;

use crate::analysis::repo::snapshot::Files;
use crate::analysis::settings::{self, Value};
use crate::analysis::text::{paths, regex};
use crate::analysis::tool::addresses::files_below;

/// Each is tried on every link.
const MAX_ALIASES: usize = 200;

pub(super) struct DocsifySettings {
    /// The folder that routes start at.
    pub(super) root: String,
    /// `relativePath`. `None` where it is computed.
    pub(super) links_are_relative: Option<bool>,
    pub(super) homepage: String,
    /// The names of the sidebar, the navigation bar and the cover.
    pub(super) menus: Vec<String>,
    /// The pattern of a whole route, and what replaces it.
    pub(super) aliases: Vec<(Regex, String)>,
    /// `noCompileLinks`: the patterns of the links that docsify leaves to the browser.
    pub(super) plain_links: Vec<Regex>,
    /// Code may answer routes that have no file.
    pub(super) is_incomplete: bool,
}

impl DocsifySettings {
    /// `None` for any other page, and for a site whose Markdown is not known to be in this repository.
    pub(super) fn read(index: &str, files: &dyn Files) -> Option<Self> {
        let html = files.text(index).filter(|html| html.contains("$docsify"))?;
        let script = regex!(r"(?s)\$docsify\s*=\s*(\{.*?)</script").captures(html)?.extract::<1>().1[0];
        let value = settings::parse("index.js", &format!("export default {script}"));
        if value.get("ext").text_or(".md")? != ".md" {
            return None;
        }
        let base = value.get("basePath").text_or("")?;
        let root = paths::join(paths::folder(index), base);
        if base.contains("//") || !files_below(files, &root).any(|(path, _)| path.ends_with(".md")) {
            return None;
        }
        let aliases = value.get("alias");
        let alias = |(from, to): (&str, &Value)| {
            // In JavaScript, `$1a` is the first group and a letter.
            let to = regex!(r"\$([0-9])").replace_all(to.text()?, "$${$1}").into_owned();
            Some((Regex::new(&format!("^{from}$")).ok()?, to))
        };
        let understood: Vec<_> = aliases.entries().take(MAX_ALIASES).filter_map(alias).collect();
        let menus = [("loadSidebar", "_sidebar.md"), ("loadNavbar", "_navbar.md"), ("coverpage", "_coverpage.md")];
        let menu = |(key, usual)| {
            let name = value.get(key).text().filter(|name| name.ends_with(".md"));
            paths::join("", name.unwrap_or(usual))
        };
        let homepage = value.get("homepage").text_or("README.md");
        let plain = value.get("noCompileLinks");
        let plain_links = plain.texts().take(MAX_ALIASES).filter_map(|it| Regex::new(&format!("^{it}$")).ok());
        let plain_links: Vec<_> = plain_links.collect();
        let rewrites_links = !value.get("markdown").get("renderer").get("link").is_null();
        Some(Self {
            root,
            links_are_relative: value.get("relativePath").flag_or(false),
            menus: menus.map(menu).into(),
            is_incomplete: understood.len() < aliases.entries().count()
                || aliases.is_unknown()
                || aliases.is_incomplete()
                || homepage.is_none()
                || plain.is_unknown()
                || plain_links.len() < plain.items().len()
                || rewrites_links
                || ["routes", "fallbackLanguages"].iter().any(|key| !value.get(key).is_null()),
            homepage: homepage.unwrap_or("README.md").to_owned(),
            aliases: understood,
            plain_links,
        })
    }
}
