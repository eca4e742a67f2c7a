//! The two extensions that write redirects. sphinx-reredirects leads from a document's name to a URL, and rediraffe
//! from one source file to another.

use std::ops::Range;

use super::settings::SphinxSettings;
use crate::analysis::model::finding::Redirect;
use crate::analysis::repo::snapshot::Files;
use crate::analysis::settings::{Insertion, ListFile, ValueKind, quoted_like};
use crate::analysis::text::{paths, quote, regex};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extension {
    Reredirects,
    Rediraffe,
}

pub(super) struct RedirectEntry {
    pub(super) old: String,
    /// `None` where code decides.
    pub(super) new: Option<String>,
    /// The place of `new` in `conf.py`, if it is written there as it stands.
    pub(super) span: Option<Range<usize>>,
}

impl Extension {
    pub(super) const ALL: [Self; 2] = [Self::Rediraffe, Self::Reredirects];

    pub(super) fn module(self) -> &'static str {
        match self {
            Self::Reredirects => "sphinx_reredirects",
            Self::Rediraffe => "sphinxext.rediraffe",
        }
    }

    fn setting(self) -> &'static str {
        match self {
            Self::Reredirects => "redirects",
            Self::Rediraffe => "rediraffe_redirects",
        }
    }

    /// The extension to which a new redirect is best added.
    pub(super) fn preferred(settings: &SphinxSettings) -> Self {
        let listed = Self::ALL.into_iter().find(|extension| settings.lists_extension(extension.module()));
        listed
            .or(Self::ALL.into_iter().find(|extension| settings.sets(extension.setting())))
            .unwrap_or(Self::Reredirects)
    }

    /// The file that rediraffe's setting names in place of a dictionary.
    fn file(self, settings: &SphinxSettings) -> Option<String> {
        Some(paths::join(settings.folder(), settings.get(self.setting()).text()?))
    }

    pub(super) fn entries(self, settings: &SphinxSettings, files: &dyn Files) -> Vec<RedirectEntry> {
        if let Some(path) = self.file(settings) {
            // `old.rst new.rst`, with or without quotes.
            let lines = regex!(r#"(?m)^[ \t]*("[^"\n]+"|'[^'\n]+'|[^\s"'\#]\S*)[ \t]+("[^"\n]+"|'[^'\n]+'|\S+)"#);
            let text = files.text(&path).unwrap_or_default().trim_start_matches('\u{feff}');
            let pairs = lines.captures_iter(text).map(|found| found.extract::<2>().1);
            let pairs = pairs.map(|pair| pair.map(|name| name.trim_matches(['"', '\'']).to_owned()));
            return pairs.map(|[old, new]| RedirectEntry { old, new: Some(new), span: None }).collect();
        }
        let code = files.text(&settings.path).unwrap_or_default();
        let entries = settings.get(self.setting()).usual().entries();
        let entries = entries.map(|(old, new)| RedirectEntry {
            old: old.to_owned(),
            new: new.text().map(String::from),
            span: new.span_of_text(code),
        });
        entries.collect()
    }

    /// Whether code makes entries that are not shown.
    pub(super) fn is_computed(self, settings: &SphinxSettings) -> bool {
        let value = settings.get(self.setting());
        let is_open = value.is_unknown() || matches!(value.content, ValueKind::Table { is_partial: true, .. });
        is_open && settings.sets(self.setting()) && settings.has_extension(self.module()) != Some(false)
    }

    pub(super) fn advice(self, settings: &SphinxSettings, old: &str, new: &str) -> Redirect {
        let (place, entry) = match self.file(settings) {
            Some(file) => (quote(&file), format!("{old:?} {new:?}")),
            None => (format!("`{}` in {}", self.setting(), quote(&settings.path)), format!("{old:?}: {new:?},")),
        };
        if settings.lists_extension(self.module()) {
            return Redirect::new(place, entry);
        }
        let (module, package) = (self.module(), self.module().replace(['_', '.'], "-"));
        Redirect::new(format!("{place} (first install `{package}`, and add `{module}` to `extensions`)"), entry)
    }

    pub(super) fn insertion(
        self,
        settings: &SphinxSettings,
        old: &str,
        new: &str,
        files: &dyn Files,
    ) -> Option<Insertion> {
        if !settings.lists_extension(self.module()) {
            return None;
        }
        if let Some(path) = self.file(settings) {
            let file = ListFile { path: &path, text: files.text(&path).filter(|text| !text.is_empty())? };
            let last = file.text.lines().rfind(|line| !line.trim().is_empty() && !line.starts_with('#'));
            let last = last.unwrap_or_default();
            let is_bare =
                !last.contains(['"', '\'']) && [old, new].iter().all(|name| regex!(r"^[\w./-]+$").is_match(name));
            let written = |name: &str| if is_bare { Some(name.to_owned()) } else { quoted_like(last, name) };
            return Some(file.lines_at_end(&format!("{} {}", written(old)?, written(new)?)));
        }
        let file = ListFile { path: &settings.path, text: files.text(&settings.path)? };
        let table = settings.get(self.setting());
        if table.is_unknown() {
            return None;
        }
        let sample =
            table.entries().next().and_then(|(_, value)| file.text.get(value.span.clone())).unwrap_or_default();
        file.in_brackets(&table.span, &format!("{}: {}", quoted_like(sample, old)?, quoted_like(sample, new)?))
    }
}
