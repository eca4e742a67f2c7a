//! The docs whose references only their build can check. With no build, a change to them does not pass.

use super::prose;
use crate::analysis::repo::patch::Patch;
use crate::analysis::repo::snapshot::{Files, Snapshot};
use crate::analysis::text::{paths, quote, regex};
use crate::analysis::tool::setup::project::{ProjectFile, ProjectFiles};
use crate::analysis::tool::setup::{Role, Setup, docs_projects};
use crate::analysis::tool::{TOOLS, Tool};

/// A manual or a site that the repository has a configuration for, and that was not built.
pub(crate) struct UnbuiltDocs {
    /// The tool's name, as people write it.
    name: &'static str,
    configuration: String,
    /// The folders that hold its pages. The top of the repository is the empty one.
    folders: Vec<String>,
    /// The extensions of the files in which its tool finds references.
    extensions: &'static [&'static str],
}

impl UnbuiltDocs {
    /// `files` is the head's tree. Tools for API pages are left out, since their sources are code.
    pub(crate) fn find(sources: &Snapshot, files: &dyn Files) -> Vec<Self> {
        let configurations = docs_projects::configurations(&ProjectFiles::new(sources)).into_iter();
        let manuals = configurations.filter(|(setup, _)| setup.role != Role::Api);
        manuals.map(|(setup, configuration)| Self::read(setup, configuration, files)).collect()
    }

    fn read(setup: &'static Setup, configuration: ProjectFile<'_>, files: &dyn Files) -> Self {
        let tool: Option<&Tool> = TOOLS.iter().copied().find(|tool| tool.setups.contains(setup));
        let project = tool.and_then(|tool| (tool.addressing?.read)(configuration.path, files, &[]));
        Self {
            name: setup.name,
            configuration: configuration.path.to_owned(),
            folders: project.map_or_else(|| vec![configuration.root().to_owned()], |project| project.folders),
            extensions: tool.map_or(&[], |tool| tool.sources),
        }
    }

    /// Why the change cannot pass without a build, if it touches these docs.
    pub(crate) fn doubt(&self, patch: &Patch) -> Option<String> {
        let mut changed = patch.files().iter().flat_map(|change| change.old_path.iter().chain(&change.new_path));
        let path = changed.find(|path| self.is_made_from(path))?;
        let (name, configuration) = (self.name, quote(&self.configuration));
        Some(format!(
            "The change touches {}, which belongs to the {name} docs that {configuration} configures. Only a build \
             can check their references, and there was none. Build the docs and give xref-guard the logs or the \
             built sites, or run `xref-guard check` without `--no-build`.",
            quote(path)
        ))
    }

    /// Says that these docs were left out.
    pub(crate) fn note(&self) -> String {
        let (name, configuration) = (self.name, quote(&self.configuration));
        format!("The {name} docs that {configuration} configures were not built, so their references were not checked.")
    }

    fn is_made_from(&self, path: &str) -> bool {
        let is_in = |folder: &String| match folder.as_str() {
            "" => self.is_page_among_other_files(path),
            folder => path.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/')),
        };
        path == self.configuration || self.folders.iter().any(is_in)
    }

    /// A project at the top of the repository shares its folder with the code, and with the files that GitHub shows.
    fn is_page_among_other_files(&self, path: &str) -> bool {
        let is_read_on_github = regex!(r"^(?:\.github/|[A-Z][A-Z_-]+\.\w+$)").is_match(path);
        let has_references = paths::extension(path).is_some_and(|it| it == "html" || self.extensions.contains(&it));
        !is_read_on_github && (prose::is_page(path) || has_references)
    }
}
