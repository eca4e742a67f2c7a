//! The only reader of `conf.py`.

use crate::analysis::repo::snapshot::Files;
use crate::analysis::settings::{self, Value};
use crate::analysis::text::{paths, regex};

pub(super) const FILE_NAME: &str = "conf.py";

pub(super) struct SphinxSettings {
    pub(super) path: String,
    values: Value,
}

impl SphinxSettings {
    pub(super) fn read(path: &str, files: &dyn Files) -> Self {
        Self { path: path.to_owned(), values: settings::read(files, path) }
    }

    pub(super) fn folder(&self) -> &str {
        paths::folder(&self.path)
    }

    pub(super) fn get(&self, name: &str) -> &Value {
        self.values.get(name)
    }

    /// Whether the file itself sets the name, to whatever value.
    pub(super) fn sets(&self, name: &str) -> bool {
        self.values.entries().any(|(known, _)| known == name)
    }

    /// Whether the file may get any setting by `import *` or `exec`.
    pub(super) fn takes_settings_from_elsewhere(&self) -> bool {
        self.values.may_have_other_keys()
    }

    /// The texts of a list, as far as they are known.
    pub(super) fn list(&self, name: &str) -> impl Iterator<Item = &str> {
        self.get(name).usual().texts()
    }

    pub(super) fn lists_extension(&self, name: &str) -> bool {
        self.list("extensions").any(|listed| listed == name)
    }

    /// `None` if the extension is not listed, but code or another extension may load it.
    pub(super) fn has_extension(&self, name: &str) -> Option<bool> {
        if self.lists_extension(name) {
            return Some(true);
        }
        (!self.may_load_other_extensions()).then_some(false)
    }

    /// Whether code or a listed extension may load further extensions, or change settings.
    pub(super) fn may_load_other_extensions(&self) -> bool {
        let loads_no_others = regex!(
            r"(?x) ^(?: sphinx\.ext\. | sphinxcontrib\. | sphinxext\. | myst_ | nbsphinx | numpydoc | breathe | autoapi\.
            | sphinx_(?:design|copybutton|tabs|inline_tabs|rtd_theme|autodoc_typehints|click|gallery|sitemap|reredirects) )"
        );
        self.get("extensions").is_incomplete()
            || self.list("extensions").any(|listed| !loads_no_others.is_match(listed))
    }

    /// The endings of the files that are pages, each with its dot.
    pub(super) fn source_suffixes(&self) -> Vec<&str> {
        let keys = self.get("source_suffix").usual().entries().map(|(suffix, _)| suffix);
        let mut suffixes: Vec<_> = self.list("source_suffix").chain(keys).collect();
        if suffixes.is_empty() {
            suffixes.push(".rst");
        }
        let may_have = |names: &[&str]| names.iter().any(|name| self.lists_extension(name));
        if may_have(&["myst_parser", "myst_nb", "recommonmark", "m2r", "m2r2", "sphinx_mdinclude", "rocm_docs"])
            || self.values.entries().any(|(name, _)| name.starts_with("myst_"))
        {
            suffixes.push(".md");
        }
        if may_have(&["nbsphinx", "myst_nb"]) {
            suffixes.push(".ipynb");
        }
        suffixes
    }

    /// How deep the headings go that MyST names. `None` if code decides on the depth or on the names.
    pub(super) fn myst_anchor_depth(&self) -> Option<usize> {
        if self.sets("myst_heading_slug_func") {
            return None;
        }
        self.get("myst_heading_anchors").text_or("0")?.parse().ok()
    }

    /// A setting that decides addresses and that only the build can tell.
    pub(super) fn unreadable(&self) -> Option<&'static str> {
        ["source_suffix", "html_file_suffix"].into_iter().find(|name| self.sets(name) && self.get(name).is_unknown())
    }
}
