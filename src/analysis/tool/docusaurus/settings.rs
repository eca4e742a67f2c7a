//! The only reader of `docusaurus.config.js` and of the lists of versions beside it.

use crate::analysis::repo::snapshot::Files;
use crate::analysis::settings::{self, Value};
use crate::analysis::text::{paths, regex};

pub(super) const FILE_NAMES: &[&str] =
    &["docusaurus.config.js", "docusaurus.config.ts", "docusaurus.config.mjs", "docusaurus.config.cjs"];

/// More than a real site has of plugins, or a plugin of versions. Each folder is tried against every file.
const MAX_FOLDERS: usize = 200;

pub(super) struct DocusaurusSettings {
    pub(super) path: String,
    values: Value,
    /// The deepest folder comes first.
    pub(super) content: Vec<ContentFolder>,
    /// A setting that decides addresses and that only the build can tell. The routes are then guesses.
    pub(super) unreadable: Option<&'static str>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ContentKind {
    Docs,
    Blog,
    Pages,
}

/// The pages of one plugin, or of one version of its docs.
pub(super) struct ContentFolder {
    pub(super) kind: ContentKind,
    pub(super) folder: String,
    /// The route of the folder, without a slash at either end.
    pub(super) mount: String,
    /// The folder of its translations, below `i18n/<locale>/`.
    pub(super) translations: String,
    pub(super) is_published: bool,
    /// `01-intro.md` has the route `intro`.
    pub(super) drops_numbers: bool,
}

impl ContentKind {
    const ALL: [Self; 3] = [Self::Docs, Self::Blog, Self::Pages];

    fn name(self) -> &'static str {
        match self {
            Self::Docs => "docs",
            Self::Blog => "blog",
            Self::Pages => "pages",
        }
    }
}

impl DocusaurusSettings {
    pub(super) fn read(path: &str, files: &dyn Files) -> Self {
        let values = settings::read(files, path).unwrapped().clone();
        let mut reader = ContentReader { top: paths::folder(path), files, folders: Vec::new(), unreadable: None };
        reader.read_all(&values);
        let ContentReader { mut folders, unreadable, .. } = reader;
        folders.truncate(MAX_FOLDERS);
        folders.sort_by_key(|content| std::cmp::Reverse(content.folder.matches('/').count()));
        Self { path: path.to_owned(), values, content: folders, unreadable }
    }

    pub(super) fn folder(&self) -> &str {
        paths::folder(&self.path)
    }

    pub(super) fn get(&self, key: &str) -> &Value {
        self.values.get(key)
    }

    /// Without a slash at either end. `None` where the configuration computes it.
    pub(super) fn base_url(&self) -> Option<&str> {
        Some(self.get("baseUrl").usual().text()?.trim_matches('/'))
    }

    /// The options of the plugin that writes redirects, if it is enabled.
    pub(super) fn redirect_options(&self) -> Option<&Value> {
        let mut plugins = modules(self.get("plugins"));
        plugins.find(|(name, _)| name.ends_with("client-redirects")).map(|(_, options)| options)
    }

    /// The entries `{from, to}` of that plugin.
    pub(super) fn redirects(&self) -> &[Value] {
        self.redirect_options().map_or(&[], |options| options.get("redirects").usual().items())
    }
}

/// Presets and plugins are each a name, or a list of a name and options.
fn modules(list: &Value) -> impl Iterator<Item = (&str, &Value)> {
    list.usual().items().iter().filter_map(|module| match module.usual().one_or_many() {
        [name] => Some((name.text()?, name.get("options"))),
        [name, options, ..] => Some((name.text()?, options.usual())),
        [] => None,
    })
}

struct ContentReader<'a> {
    top: &'a str,
    files: &'a dyn Files,
    folders: Vec<ContentFolder>,
    unreadable: Option<&'static str>,
}

impl ContentReader<'_> {
    fn read_all(&mut self, values: &Value) {
        for (name, options) in modules(values.get("presets")) {
            let is_classic = name.contains("classic") || !options.get("docs").is_null();
            for kind in ContentKind::ALL {
                if is_classic && options.get(kind.name()).flag() != Some(false) {
                    self.read_plugin(kind, options.get(kind.name()).usual());
                }
            }
        }
        for (name, options) in modules(values.get("plugins")) {
            let content = regex!(r"content-(docs|blog|pages)\b").captures(name).map(|found| found.extract::<1>().1[0]);
            if let Some(kind) = ContentKind::ALL.into_iter().find(|kind| Some(kind.name()) == content) {
                self.read_plugin(kind, options);
            }
        }
        if self.folders.is_empty() {
            // A preset that is not understood most likely has the usual folders.
            let presets = values.get("presets");
            if !presets.is_null() {
                self.unreadable = Some("presets");
            }
            ContentKind::ALL.into_iter().for_each(|kind| self.read_plugin(kind, &Value::table(Vec::new())));
        }
    }

    /// A setting's text. If it cannot be read, that is noted, and the result is the likeliest value.
    fn text<'v>(&mut self, options: &'v Value, key: &'static str, default: &'v str) -> &'v str {
        if options.get(key).is_unknown() {
            self.unreadable.get_or_insert(key);
        }
        options.get(key).usual().text().unwrap_or(default)
    }

    fn read_plugin(&mut self, kind: ContentKind, options: &Value) {
        let (folder, mount) = if kind == ContentKind::Pages { ("src/pages", "") } else { (kind.name(), kind.name()) };
        let id = options.get("id").text().filter(|id| *id != "default");
        let suffix = id.map(|id| format!("-{id}")).unwrap_or_default();
        let plugin = ContentFolder {
            kind,
            folder: paths::join(self.top, self.text(options, "path", folder)),
            mount: paths::join("", self.text(options, "routeBasePath", mount)),
            translations: format!("docusaurus-plugin-content-{}{suffix}", kind.name()),
            is_published: true,
            drops_numbers: kind == ContentKind::Docs && options.get("numberPrefixParser").flag() != Some(false),
        };
        if kind == ContentKind::Docs {
            self.read_versions(&plugin, options, &id.map(|id| format!("{id}_")).unwrap_or_default());
        } else {
            self.folders.push(plugin);
        }
    }

    /// `prefix` starts the names of the plugin's own list and folder of versions.
    fn read_versions(&mut self, plugin: &ContentFolder, options: &Value, prefix: &str) {
        let listed = settings::read(self.files, &paths::join(self.top, &format!("{prefix}versions.json")));
        let only = options.get("onlyIncludeVersions");
        let is_published = |version: &str| {
            let is_left_out = match version {
                "current" => options.get("includeCurrentVersion").flag() == Some(false),
                _ => options.get("disableVersioning").flag() == Some(true),
            };
            !is_left_out && (only.is_null() || only.is_incomplete() || only.texts().any(|name| name == version))
        };
        let newest = listed.texts().find(|version| is_published(version));
        // With no other version, the current one is the last, whatever code says.
        let last = newest.map_or("current", |newest| self.text(options, "lastVersion", newest));
        for version in ["current"].into_iter().chain(listed.texts()).take(MAX_FOLDERS) {
            let usual_path = match version {
                _ if version == last => "",
                "current" => "next",
                _ => version,
            };
            let (folder, name) = match version {
                "current" => (plugin.folder.clone(), version.to_owned()),
                _ => (
                    paths::join(self.top, &format!("{prefix}versioned_docs/version-{version}")),
                    format!("version-{version}"),
                ),
            };
            let mount = paths::join(&plugin.mount, self.text(options.get("versions").get(version), "path", usual_path));
            let translations = format!("{}/{name}", plugin.translations);
            self.folders.push(ContentFolder {
                folder,
                mount,
                translations,
                is_published: is_published(version),
                ..*plugin
            });
        }
    }
}
