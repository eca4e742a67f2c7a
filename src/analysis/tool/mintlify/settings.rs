//! The only reader of `docs.json` and `mint.json`, and of the files that they bring in with `$ref`.

use std::collections::HashSet;

use crate::analysis::repo::snapshot::Files;
use crate::analysis::settings::{self, Value};
use crate::analysis::text::{paths, regex};
use crate::analysis::tool::addresses::{OwnLink, files_below};

pub(super) const MENU_ENTRY: &str = "menu entry";
pub(super) const REDIRECT: &str = "redirect";
const MAX_FILES: usize = 200;

#[derive(Default)]
pub(super) struct MintlifySettings {
    pub(super) links: Vec<OwnLink>,
    /// Each source with its destination.
    pub(super) redirects: Vec<(String, String)>,
    /// The folders below which pages are made from an API's description.
    pub(super) api_folders: Vec<String>,
    /// A part cannot be read, or pages come from another repository.
    pub(super) is_incomplete: bool,
}

impl MintlifySettings {
    /// `None` for another program's file of that name.
    pub(super) fn read(configuration: &str, files: &dyn Files) -> Option<Self> {
        let text = files.text(configuration).filter(|text| text.contains("\"navigation\""))?;
        let top = settings::json_with_spans(text);
        let has = |key: &str| top.entries().any(|(name, _)| name == key);
        if !has("navigation") || !has("colors") && !has("theme") && !text.contains("mintlify") {
            return None;
        }
        let mut settings = Self::default();
        let mut seen = HashSet::from([configuration.to_owned()]);
        // Each file, with the key whose value it is.
        let mut pending = vec![(configuration.to_owned(), String::new(), top)];
        while let Some((path, key, value)) = pending.pop() {
            settings.is_incomplete |= value.is_unknown();
            let mut references = Vec::new();
            settings.add(&path, &key, &value, &mut references);
            for (key, name) in references {
                let part = paths::join(paths::folder(&path), &name);
                match files.text(&part) {
                    Some(_) if seen.contains(&part) => {}
                    Some(text) if seen.len() < MAX_FILES => {
                        seen.insert(part.clone());
                        pending.push((part, key, settings::json_with_spans(text)));
                    }
                    _ => settings.is_incomplete = true,
                }
            }
        }
        Some(settings)
    }

    /// Reads the value of `key`, or one item of that value, and notes each `$ref` with the key that it stands for.
    fn add(&mut self, path: &str, key: &str, value: &Value, references: &mut Vec<(String, String)>) {
        match (key, value.text()) {
            ("pages" | "root", Some(page)) if names_page(page) => self.add_link(path, value, MENU_ENTRY),
            ("directory", Some(folder)) => self.api_folders.push(paths::join("", folder)),
            ("openapi" | "asyncapi" | "graphql", _) => self.api_folders.push("api-reference".to_owned()),
            ("sourceRef", _) => self.is_incomplete = true,
            ("redirects", _) => self.add_redirect(path, value),
            _ => {}
        }
        for item in value.items() {
            self.add(path, key, item, references);
        }
        for (inner_key, inner) in value.entries() {
            match (inner_key, inner.text()) {
                ("$ref", Some(name)) => references.push((key.to_owned(), name.to_owned())),
                _ => self.add(path, inner_key, inner, references),
            }
        }
    }

    fn add_redirect(&mut self, path: &str, redirect: &Value) {
        let destination = redirect.get("destination");
        let (Some(from), Some(to)) = (redirect.get("source").text(), destination.text()) else { return };
        self.redirects.push((from.to_owned(), to.to_owned()));
        if !to.contains([':', '*']) {
            self.add_link(path, destination, REDIRECT);
        }
    }

    fn add_link(&mut self, path: &str, string: &Value, noun: &'static str) {
        let span = string.span.start + 1..string.span.end.saturating_sub(1);
        // A string with an escape is longer than its text.
        if string.text().is_some_and(|text| !text.is_empty() && text.len() == span.len()) {
            self.links.push(OwnLink { holder: path.to_owned(), span, noun });
        }
    }
}

/// An entry may also be a URL, or an operation such as `GET /parcels` or `openapi.json webhook sent`.
fn names_page(entry: &str) -> bool {
    !entry.contains(':') && !regex!(r"(?i-u)(?:^| )(?:[a-z]+ /|webhook )|\.(?:json|ya?ml) ").is_match(entry)
}

/// The addresses that operations choose for their pages with `x-mint.href`.
pub(super) fn chosen_addresses(root: &str, files: &dyn Files) -> Vec<String> {
    let mut addresses = Vec::new();
    for (path, _) in files_below(files, root) {
        let is_data = matches!(paths::extension(path), Some("json" | "yaml" | "yml"));
        if is_data && files.text(path).is_some_and(|text| text.contains("x-mint")) {
            let description = settings::read(files, path);
            let chosen = description.descendants().into_iter().filter_map(|it| it.get("x-mint").get("href").text());
            addresses.extend(chosen.map(|href| paths::join("", href)));
        }
    }
    addresses
}
