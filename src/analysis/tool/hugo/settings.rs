//! What Hugo's configuration says of the site's addresses. Hugo ignores the case of its keys.

use crate::analysis::repo::snapshot::Files;
use crate::analysis::settings::{self, Value};
use crate::analysis::text::{paths, regex};
use crate::analysis::tool::addresses::files_below;

pub(super) fn may_be_configuration(path: &str) -> bool {
    regex!(r"^(?:hugo|config)\.(?:toml|ya?ml|json)$").is_match(paths::file_name(path)) && !path.contains("themes/")
}

pub(super) struct HugoSettings {
    pub(super) root: String,
    /// The files that the configuration is split into.
    pub(super) paths: Vec<String>,
    values: Value,
}

pub(super) struct SiteLanguage {
    pub(super) code: String,
    /// The folder of its pages.
    pub(super) folder: String,
    /// What its addresses start with.
    pub(super) prefix: String,
    pub(super) is_default: bool,
}

/// A table's value for a key in any case.
pub(super) fn get<'a>(table: &'a Value, key: &'a str) -> &'a Value {
    let spelling = table.entries().map(|(name, _)| name).find(|name| name.eq_ignore_ascii_case(key));
    table.get(spelling.unwrap_or(key))
}

impl HugoSettings {
    /// `None` for the `config.toml` of another program.
    pub(super) fn read(configuration: &str, files: &dyn Files) -> Option<Self> {
        let root = paths::folder(configuration).trim_end_matches("config/_default").trim_end_matches('/');
        let (mut values, mut paths) = (settings::read(files, configuration), vec![configuration.to_owned()]);
        get(&values, "baseURL").text()?;
        // `menus.toml` holds what the main file would have under `menus`, and `menus.de.toml` does so for a language.
        for (path, name) in files_below(files, &paths::join(root, "config/_default")) {
            if path == configuration {
                continue;
            }
            let (part, key) = (settings::read(files, path), paths::without_extension(name));
            values =
                if may_be_configuration(path) { part } else { Value::table(vec![(key.to_owned(), part)]) }.over(values);
            paths.push(path.to_owned());
        }
        Some(Self { root: root.to_owned(), paths, values })
    }

    pub(super) fn get<'a>(&'a self, key: &'a str) -> &'a Value {
        get(&self.values, key)
    }

    /// Whether a page's path, `slug` and `url` are all that decide its address.
    pub(super) fn has_plain_addresses(&self) -> bool {
        let mut mounts = get(self.get("module"), "mounts").items().iter();
        let moves_content = mounts.any(|mount| {
            let target = get(mount, "target").text().unwrap_or_default();
            target.starts_with("content") && get(mount, "source").text() != Some(target)
        });
        let changes_paths = |table: &Value| {
            let is_on = |key| get(table, key).flag_or(false) != Some(false);
            !get(table, "permalinks").is_null()
                || ["uglyURLs", "disablePathToLower", "removePathAccents"].into_iter().any(is_on)
        };
        let mut languages = self.get("languages").entries().map(|(_, language)| language);
        !moves_content
            && !changes_paths(&self.values)
            && !languages.any(|language| changes_paths(language) || !get(language, "baseURL").is_null())
    }

    /// The default language comes first.
    pub(super) fn languages(&self) -> Option<Vec<SiteLanguage>> {
        let default = self.get("defaultContentLanguage").text_or("en")?;
        let is_default_in_folder = self.get("defaultContentLanguageInSubdir").flag_or(false)?;
        let usual_folder = self.get("contentDir").text_or("content")?;
        let others = self.get("languages").entries().map(|(code, _)| code);
        let others = others.filter(|code| !code.eq_ignore_ascii_case(default));
        let language = |code: &str| {
            let folder = get(get(self.get("languages"), code), "contentDir").text_or(usual_folder)?;
            let (is_default, code) = (code == default, code.to_lowercase());
            let prefix = if is_default && !is_default_in_folder { String::new() } else { format!("{code}/") };
            Some(SiteLanguage { code, folder: paths::join(&self.root, folder), prefix, is_default })
        };
        [default].into_iter().chain(others).map(language).collect()
    }

    /// The entries of the menus of the default language.
    pub(super) fn menu_entries(&self, default_language: &str) -> Vec<&Value> {
        let language = self.get("languages").entries().filter(|(code, _)| code.eq_ignore_ascii_case(default_language));
        let tables = language.map(|(_, table)| table).chain([&self.values]).flat_map(Value::entries);
        let is_menu = |key: &str| {
            let key = key.to_lowercase();
            matches!(key.strip_suffix(&format!(".{default_language}")).unwrap_or(&key), "menu" | "menus")
        };
        let menus = tables.filter(|(key, _)| is_menu(key)).flat_map(|(_, menus)| menus.entries());
        menus.flat_map(|(_, entries)| entries.items()).collect()
    }
}
