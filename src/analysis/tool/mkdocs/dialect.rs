//! The Markdown of MkDocs and Zensical: Python-Markdown, with autorefs and snippets where they are switched on.

use super::addresses::ADDRESSING;
use super::settings::Settings;
use crate::analysis::language::{regions, snippets};
use crate::analysis::model::run::Run;
use crate::analysis::model::warning::Kind;
use crate::analysis::repo::snapshot::Files;
use crate::analysis::settings::ValueKind;
use crate::analysis::text::paths;
use crate::analysis::tool::addresses::files_below;
use crate::analysis::tool::dialect::{Include, MarkupDialect, Section};

/// This limit bounds the work. No real repository has so many projects.
const MAX_PROJECTS: usize = 50;

pub(super) fn read(files: &dyn Files, runs: &[&Run]) -> Vec<MarkupDialect> {
    let configurations = files.paths().iter().copied().filter(|path| (ADDRESSING.is_configuration)(path));
    let configurations: Vec<_> =
        configurations.take(MAX_PROJECTS).map(|path| (path, Settings::read(path, files))).collect();
    // A site that is part of another site gets the outer site's plugins.
    let resolves_labels = configurations.iter().any(|(_, settings)| may_have_autorefs(settings));
    let mut dialects = Vec::new();
    for (configuration, settings) in configurations {
        let Some(project) = (ADDRESSING.read)(configuration, files, runs) else { continue };
        let Some(docs) = project.folders.first() else { continue };
        let pages =
            files_below(files, docs).filter(|(path, _)| matches!(paths::extension(path), Some("md" | "markdown")));
        let mut dialect = MarkupDialect {
            pages: pages.map(|(path, _)| path.to_owned()).collect(),
            resolves_labels,
            is_lenient: true,
            ..MarkupDialect::default()
        };
        if let Some(folders) = SnippetFolders::of(&settings, paths::folder(configuration), docs) {
            dialect.includes = Some(Box::new(move |page, text| folders.includes(page, text)));
        }
        dialects.push(dialect);
    }
    dialects
}

fn may_have_autorefs(settings: &Settings) -> bool {
    let mut plugins = settings.plugins();
    settings.get("plugins").is_unknown()
        || plugins.any(|(name, _)| name.contains("mkdocstrings") || name.contains("autorefs"))
}

/// Where the snippets extension looks for a file.
struct SnippetFolders {
    fixed: Vec<String>,
    /// `base_path: !relative`
    has_folder_of_page: bool,
}

impl SnippetFolders {
    /// `None` where the extension is off, or its `base_path` cannot be read.
    fn of(settings: &Settings, top: &str, docs: &str) -> Option<Self> {
        let base_path = settings.extension("pymdownx.snippets")?.get("base_path");
        let mut folders = Self { fixed: Vec::new(), has_folder_of_page: false };
        // A plain path starts from the folder in which the build runs, which the sources do not show.
        let from_either = |path: &str| [paths::join(top, path), paths::join("", path)];
        if base_path.is_null() {
            folders.fixed.extend(from_either("."));
        }
        for entry in base_path.one_or_many() {
            match &entry.content {
                ValueKind::Text(path) if !path.contains('*') && !paths::is_absolute(path) => {
                    folders.fixed.extend(from_either(path));
                }
                ValueKind::Call(tag, path) if tag.ends_with("relative") => {
                    let path = path.text().unwrap_or_default();
                    match path.split_once('/').unwrap_or((path, "")) {
                        ("$config_dir", rest) => folders.fixed.push(paths::join(top, rest)),
                        ("$docs_dir", rest) => folders.fixed.push(paths::join(docs, rest)),
                        _ => folders.has_folder_of_page = true,
                    }
                }
                _ => return None,
            }
        }
        Some(folders)
    }

    fn includes(&self, page: &str, text: &str) -> Vec<Include> {
        if !text.contains("-8<-") {
            return Vec::new();
        }
        let mut includes = Vec::new();
        let mut mentions = snippets(text).into_iter().peekable();
        while let Some(file) = mentions.next() {
            let section = mentions.next_if(|next| next.kind == Kind::Anchor);
            let name = text.get(file.span.clone()).unwrap_or_default();
            // A semicolon switches a snippet off.
            let is_url = text.get(file.span.end..).is_some_and(|rest| rest.starts_with("://"));
            if is_url || name.is_empty() || name.starts_with([';', '/']) || name.contains(['{', '<', '`']) {
                continue;
            }
            let folders =
                self.fixed.iter().map(String::as_str).chain(self.has_folder_of_page.then(|| paths::folder(page)));
            // An entry of `base_path` may be the file itself.
            let itself = self.fixed.iter().filter(|path| paths::file_name(path) == name).cloned();
            includes.push(Include {
                span: file.span,
                places: folders.map(|folder| paths::join(folder, name)).chain(itself).collect(),
                section: section.map(|section| Section {
                    span: section.span,
                    is_in: |name, text| regions(text).any(|region| region.name == name),
                }),
            });
        }
        includes
    }
}
