//! Finds the configuration that a run used, and with it the docs folder that its paths start from.

use std::collections::{HashMap, HashSet};

use super::checks::UNRECOGNIZED;
use super::messages::{CONFIGURATION, lacking_module};
use super::plugins::is_about_redirect;
use super::redirects;
use super::settings::{Settings, is_configuration};
use crate::analysis::model::lines::Line;
use crate::analysis::model::warning::Warning;
use crate::analysis::repo::snapshot::Files;
use crate::analysis::text::paths;
use crate::analysis::text::{percent_decoded, regex};
use crate::analysis::tool::written;

struct MkDocsProject<'a> {
    configuration: &'a str,
    docs: String,
    settings: Settings,
}

pub(super) fn resolve(warnings: &mut Vec<Warning>, files: &dyn Files) {
    warnings.retain(|warning| !names_uninstalled_module(warning, files));
    // A patch alone may show the configuration on one side only, or without its docs folder.
    if !files.is_whole() {
        return;
    }
    let Some(project) = MkDocsProject::best_for(warnings, files) else { return };
    warnings.retain(|warning| !project.is_working_address(warning, files));
    let nav = project.nav_entries(files);
    let redirects = redirects::place(&project.settings, files);
    for warning in warnings {
        let Some(file) = warning.origin.file.as_deref() else { continue };
        let place = if is_about_redirect(&warning.message) {
            warning.origin.line = redirects.as_ref().map(|(_, number)| Line::new(*number));
            warning.origin.is_from_sources = true;
            redirects.as_ref().map_or(project.configuration, |(path, _)| path).to_owned()
        } else if file == CONFIGURATION {
            let target = warning.reference.as_ref().map_or("", |reference| &reference.target);
            nav.get(target).unwrap_or(&project.configuration).to_string()
        } else {
            paths::join(&project.docs, file)
        };
        if files.text(&place).is_some() {
            warning.origin.file = Some(place.into());
        }
        if let Some(identity) = warning.reference.as_mut().and_then(|reference| reference.identity.as_mut()) {
            *identity = paths::join(&project.docs, identity);
        }
    }
}

/// A module that Python could not import, though the repository has it, is a fault of the build's environment.
fn names_uninstalled_module(warning: &Warning, files: &dyn Files) -> bool {
    if warning.reference.is_none() {
        return false;
    }
    let Some(module) = lacking_module(&warning.message) else { return false };
    let path = module.replace('.', "/");
    [format!("{path}.py"), format!("{path}/__init__.py")].iter().any(|tail| !files.ending_with(tail).is_empty())
}

impl<'a> MkDocsProject<'a> {
    /// Of several sites in one repository, the one that has most of the pages and nav entries that the log names.
    fn best_for(warnings: &[Warning], files: &'a dyn Files) -> Option<Self> {
        /// This many warnings are enough to tell the sites of one repository apart.
        const SAMPLE: usize = 100;
        let projects = files.paths().iter().filter(|path| is_configuration(path) && !path.ends_with(".toml"));
        projects.map(|path| Self::at(path, files)).max_by_key(|project| {
            let known = warnings.iter().take(SAMPLE).filter(|warning| project.holds(warning, files)).count();
            (known, std::cmp::Reverse(project.configuration.len()))
        })
    }

    fn at(configuration: &'a str, files: &dyn Files) -> Self {
        let settings = Settings::read(configuration, files);
        Self { configuration, docs: settings.docs_folder(), settings }
    }

    /// MkDocs remarks on a link such as `../winter/` and leaves it to the browser, which may well find a page there.
    fn is_working_address(&self, warning: &Warning, files: &dyn Files) -> bool {
        if warning.check != Some(&UNRECOGNIZED) {
            return false;
        }
        let (Some(link), Some(page)) = (&warning.reference, warning.origin.file.as_deref()) else { return false };
        let is_index = regex!(r"(?:^|/)(?:index|README)\.md$").is_match(page);
        let folder = if self.settings.pages_are_folders() && !is_index {
            paths::without_extension(page)
        } else {
            paths::folder(page)
        };
        let address = paths::join(folder, &percent_decoded(paths::without_fragment(&link.target)));
        let source = paths::join(&self.docs, &address);
        let endings = ["/index.md", "/README.md", "/index.html"]
            .into_iter()
            .chain(self.settings.pages_are_folders().then_some(".md"));
        let mut sources = endings.map(|ending| paths::join("", &format!("{source}{ending}")));
        !address.starts_with("..") && sources.any(|source| files.text(&source).is_some())
    }

    fn holds(&self, warning: &Warning, files: &dyn Files) -> bool {
        match (warning.origin.file.as_deref(), &warning.reference) {
            (Some(CONFIGURATION), Some(reference)) => {
                files.text(self.configuration).is_some_and(|text| text.contains(reference.target.as_str()))
            }
            (Some(page), _) => files.text(&paths::join(&self.docs, page)).is_some(),
            (None, _) => false,
        }
    }

    /// The file that writes each entry: the configuration, one that it inherits from, or a nav plugin's.
    fn nav_entries(&self, files: &'a dyn Files) -> HashMap<&'a str, &'a str> {
        let plugin_files = [".nav.yml", "SUMMARY.md"].map(|name| paths::join(&self.docs, name));
        let holders: HashSet<_> = self.settings.files.iter().skip(1).chain(&plugin_files).map(String::as_str).collect();
        let others = files.paths().iter().filter(|path| holders.contains(**path));
        let mut entries = HashMap::new();
        for &path in std::iter::once(&self.configuration).chain(others) {
            for (entry, _) in written::references(path, files.text(path).unwrap_or_default()) {
                entries.entry(entry).or_insert(path);
            }
        }
        entries
    }
}
