//! The ids by which a tool knows the headings of a Markdown page.

use std::rc::Rc;

use super::explainer::Explainer;
use super::target::Target;
use crate::analysis::choice::only;
use crate::analysis::language::Noun;
use crate::analysis::language::ids::{Certainty, PageIds, github_ids};
use crate::analysis::language::written::Markup;
use crate::analysis::locate::Placed;
use crate::analysis::model::lines::Head;
use crate::analysis::repo::SourceFile;
use crate::analysis::repo::snapshot::Files;
use crate::analysis::text::paths;
use crate::analysis::tool::addresses::DocsProject;

/// No real repository has more docs projects of one tool.
const MAX_PROJECTS: usize = 50;

impl Explainer<'_> {
    /// The name by which a reference's tool knows a target. `None` for a heading whose id is only a guess.
    pub(super) fn spelled_for(&self, placed: &Placed<'_, Head>, target: &Target<'_>) -> Option<String> {
        let is_markdown_heading = target.noun == Noun::Heading && Markup::of(target.path) == Some(Markup::Markdown);
        let (Some((source, heading)), true) = (target.definition, is_markdown_heading) else {
            return Some(target.text.clone());
        };
        let line = source.line_around(heading.at);
        let Some(page) = self.ids_of(placed, source) else {
            // Without the project's settings, the id must be one on which the usual ways of making ids agree.
            let spellings = source.definitions_before(heading.at).take_while(|it| it.at == heading.at);
            return only(spellings.filter(|it| it.noun == Noun::Heading)).map(|it| it.name.clone());
        };
        let mut certain = page.ids.iter().filter(|id| id.certainty == Certainty::Certain);
        certain.find(|id| line.contains(&id.at)).map(|id| id.name.clone())
    }

    /// The ids in a page. `None` where they depend on the tool's settings, and those cannot be read.
    pub(super) fn ids_of(&self, placed: &Placed<'_, Head>, source: &SourceFile<'_>) -> Option<Rc<PageIds>> {
        let key = (placed.entry.tool().name, source.text().as_ptr().addr());
        let mut pages = self.id_cache.pages.borrow_mut();
        pages.entry(key).or_insert_with(|| self.read_ids(placed, source).map(Rc::new)).clone()
    }

    fn read_ids(&self, placed: &Placed<'_, Head>, source: &SourceFile<'_>) -> Option<PageIds> {
        let (tool, head) = (placed.entry.tool(), self.trees.head);
        let Some(addressing) = tool.addressing else { return Some(github_ids(source.path, source.text())) };
        let mut projects = self.id_cache.projects.borrow_mut();
        let projects = projects.entry(tool.name).or_insert_with(|| {
            let configurations = head.paths().iter().filter(|path| (addressing.is_configuration)(path));
            let runs = [placed.entry.reporter.run];
            configurations.take(MAX_PROJECTS).filter_map(|path| (addressing.read)(path, head, &runs)).collect()
        });
        // A deleted or included page is taken to belong to the project of the page that refers to it.
        let holds = |path: &str, project: &DocsProject| {
            project.folders.iter().any(|folder| !paths::relative_to(folder, path).starts_with("../"))
        };
        let holder = |path| projects.iter().filter(|it| holds(path, it)).min_by_key(|it| it.configuration.len());
        let project = holder(source.path).or_else(|| holder(placed.path?))?;
        Some(project.conventions.ids_in_source_links(source))
    }
}
