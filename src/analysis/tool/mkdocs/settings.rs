//! The only reader of `mkdocs.yml`, and of `zensical.toml`, which has the same settings in its table `project`.
//! ProperDocs is a fork of MkDocs that also reads the same settings from `properdocs.yml`.

use crate::analysis::repo::snapshot::Files;
use crate::analysis::settings::{self, Value, ValueKind};
use crate::analysis::text::{paths, regex};

/// A longer chain of `INHERIT` is a circle.
const MAX_PARENTS: usize = 10;

pub(in crate::analysis::tool) struct Settings {
    /// The configuration, then each file that it inherits from.
    pub(super) files: Vec<String>,
    values: Value,
}

pub(super) fn is_configuration(path: &str) -> bool {
    let is_named_so = regex!(r"^(?:.*(?:mk|proper)docs.*\.ya?ml|zensical\.toml)$").is_match(paths::file_name(path));
    is_named_so && !path.starts_with(".github/workflows/")
}

impl Settings {
    pub(in crate::analysis::tool) fn read(configuration: &str, files: &dyn Files) -> Self {
        let mut chain = vec![configuration.to_owned()];
        let mut values = settings::read(files, configuration);
        if configuration.ends_with(".toml") && !values.get("project").is_null() {
            values = values.get("project").clone();
        }
        let parent_of =
            |path: &str, values: &Value| Some(paths::join(paths::folder(path), values.get("INHERIT").text()?));
        let mut next = parent_of(configuration, &values);
        while let Some(path) = next
            && chain.len() <= MAX_PARENTS
        {
            let parent = settings::read(files, &path);
            next = parent_of(&path, &parent);
            values = values.over(parent);
            chain.push(path);
        }
        Self { files: chain, values }
    }

    pub(super) fn path(&self) -> &str {
        self.files.first().map_or("", String::as_str)
    }

    pub(super) fn get(&self, key: &str) -> &Value {
        self.values.get(key)
    }

    /// Whether the file is well-formed and names a site, as every configuration must.
    pub(super) fn describes_site(&self) -> bool {
        !self.values.is_unknown() && !self.get("site_name").is_null()
    }

    /// The folder that holds the pages. It is a guess if [`Self::unreadable`] says so.
    pub(in crate::analysis::tool) fn docs_folder(&self) -> String {
        paths::join(paths::folder(self.path()), self.get("docs_dir").usual().text().unwrap_or("docs"))
    }

    /// Whether `winter.md` is published as `winter/` rather than `winter.html`. This too may be a guess.
    pub(super) fn pages_are_folders(&self) -> bool {
        self.get("use_directory_urls").usual().flag() != Some(false) && self.plugin("offline").is_none()
    }

    /// A setting that decides addresses and that only the build can tell.
    pub(super) fn unreadable(&self) -> Option<&'static str> {
        ["docs_dir", "use_directory_urls"].into_iter().find(|key| self.get(key).is_unknown())
    }

    /// Whether MkDocs takes a link that starts with a slash from the docs folder, and checks it.
    pub(super) fn checks_absolute_links(&self) -> bool {
        let validation = self.get("validation");
        let levels = [validation.get("links").get("absolute_links"), validation.get("absolute_links")];
        levels.iter().find_map(|level| level.text()) == Some("relative_to_docs")
    }

    /// The enabled plugins with their options. A theme's own plugin, such as `material/blog`, has its bare name.
    pub(super) fn plugins(&self) -> impl Iterator<Item = (&str, &Value)> {
        let enabled = named(self.get("plugins")).into_iter();
        let enabled = enabled.filter(|(_, options)| options.get("enabled").usual().flag() != Some(false));
        enabled.map(|(name, options)| (paths::file_name(name), options))
    }

    pub(super) fn plugin(&self, name: &str) -> Option<&Value> {
        self.plugins().find(|(known, _)| *known == name).map(|(_, options)| options)
    }

    /// The options of a Markdown extension, if it is enabled.
    pub(super) fn extension(&self, name: &str) -> Option<&Value> {
        named(self.get("markdown_extensions")).into_iter().find_map(|(written, options)| {
            let written = written.trim_start_matches("markdown.extensions.");
            if written == name {
                return Some(options);
            }
            // TOML reads `pymdownx.emoji` as a table within a table.
            let inner = name.strip_prefix(written)?.strip_prefix('.')?;
            options.entries().find(|(key, _)| *key == inner).map(|(_, options)| options)
        })
    }

    /// The file and line of each place where one of these keys is set.
    pub(super) fn lines_of(&self, keys: &[&str], files: &dyn Files) -> Vec<(String, u32)> {
        self.files.iter().flat_map(|path| settings::lines_of_keys(files, path, keys)).collect()
    }
}

/// Plugins and extensions are a table, or a list of bare names and of tables with one key.
fn named(all: &Value) -> Vec<(&str, &Value)> {
    let mut found = Vec::new();
    for item in all.one_or_many() {
        match &item.content {
            ValueKind::Text(name) => found.push((name.as_str(), item.get(name))),
            _ => found.extend(item.entries()),
        }
    }
    found
}
