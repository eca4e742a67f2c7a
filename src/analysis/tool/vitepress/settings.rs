//! What a VitePress configuration says of the site's addresses.

use crate::analysis::choice::only;
use crate::analysis::repo::snapshot::Files;
use crate::analysis::settings::{self, Value};
use crate::analysis::text::{paths, regex};
use crate::analysis::tool::addresses::files_below;

/// More than the configuration of a site in dozens of languages is split into.
const MAX_SCRIPTS: usize = 100;

pub(super) fn is_configuration(path: &str) -> bool {
    path.contains(".vitepress/") && regex!(r"(^|/)\.vitepress/config(/index)?\.m?[jt]s$").is_match(path)
}

pub(super) struct VitePressSettings<'a> {
    /// The folder of pages.
    pub(super) folder: String,
    /// The configuration, and the files that it may be split into.
    pub(super) scripts: Vec<Script<'a>>,
    values: Value,
}

pub(super) struct Script<'a> {
    pub(super) path: &'a str,
    pub(super) text: &'a str,
    pub(super) values: Value,
}

impl<'a> VitePressSettings<'a> {
    /// `None` where the folder of pages cannot be told.
    pub(super) fn read(configuration: &str, files: &'a dyn Files) -> Option<Self> {
        let root = paths::normalise(configuration.split_once(".vitepress/")?.0);
        let is_script =
            |name: &str| regex!(r"\.[cm]?[jt]s$").is_match(name) && !regex!("^(?:theme|cache|dist)/").is_match(name);
        let scripts = files_below(files, &paths::join(&root, ".vitepress")).filter(|(_, name)| is_script(name));
        let script = |(path, _)| Some(Script { path, text: files.text(path)?, values: settings::read(files, path) });
        let mut settings = Self {
            folder: String::new(),
            scripts: scripts.take(MAX_SCRIPTS).filter_map(script).collect(),
            values: settings::read(files, configuration).unwrapped().clone(),
        };
        settings.folder = paths::join(&root, settings.get("srcDir").text_or("")?);
        Some(settings)
    }

    /// Code often merges the configuration from several files. A setting is then the one that those files give it,
    /// and it is not set if none of them names it.
    pub(super) fn get(&self, key: &str) -> Value {
        let value = self.values.get(key);
        if !value.is_unknown() {
            return value.clone();
        }
        let mut naming = self.scripts.iter().filter(|script| script.text.contains(key)).peekable();
        if naming.peek().is_none() {
            return Value::null();
        }
        let entries = naming.flat_map(|script| script.values.descendants()).flat_map(Value::entries);
        only(entries.filter(|(name, _)| *name == key)).map_or(value, |(_, given)| given).clone()
    }
}

/// The folder of pages of each site in the repository.
pub(super) fn page_folders(files: &dyn Files) -> Vec<String> {
    let configurations = files.paths().iter().filter(|path| is_configuration(path));
    configurations.filter_map(|path| Some(VitePressSettings::read(path, files)?.folder)).collect()
}
