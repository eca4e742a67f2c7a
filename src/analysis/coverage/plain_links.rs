//! Some generators publish plain links unchecked, so their clean log alone does not show that no link broke.

use crate::analysis::build::{Build, runs};
use crate::analysis::model::run::Run;
use crate::analysis::repo::snapshot::Files;
use crate::analysis::text::quote;
use crate::analysis::tool::Tool;

/// For a comparison without a built site. `None` if each such generator's addresses can be told from the sources.
/// `files` are the head's, where those and the patch are at hand.
pub(crate) fn doubt(head: &[Build], files: Option<&dyn Files>) -> Option<String> {
    let mut unchecked: Vec<_> = runs(head).filter(|run| run.skips_plain_links).collect();
    unchecked.dedup_by_key(|run| &run.tool);
    let run = unchecked.into_iter().find(|run| !files.is_some_and(|files| is_predicted(run, files)))?;
    let lack = match files {
        Some(_) => "the sources do not show the addresses of this site's pages",
        None => "without the checkout and the patch they cannot be judged from the sources",
    };
    Some(format!(
        "{} leaves some kinds of links unchecked, and {lack}. Give the built site too \
         (`--site`, `--base-site` and `--head-site`, or the action's `site-artifact`).",
        quote(&run.tool)
    ))
}

fn is_predicted(run: &Run, files: &dyn Files) -> bool {
    let Some(addressing) = Tool::of(run).addressing else { return false };
    let mut configurations = files.paths().iter().filter(|path| (addressing.is_configuration)(path));
    configurations.any(|path| (addressing.read)(path, files, &[run]).is_some())
}
