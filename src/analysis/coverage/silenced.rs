//! A tool that is set to keep broken references out of its log looks clean, whatever is broken.

use crate::analysis::build::{Build, runs};
use crate::analysis::model::run::Run;
use crate::analysis::repo::snapshot::Files;
use crate::analysis::text::{quote, regex};
use crate::analysis::tool::{SilentSetting, Tool};

/// Whether the sources must be read to tell a clean log from a silenced one.
pub(crate) fn need_sources(head: &[Build]) -> bool {
    suspects(head).next().is_some()
}

/// Why the head's clean log proves nothing. `files` are the head's.
pub(crate) fn doubt(head: &[Build], files: &dyn Files) -> Option<String> {
    let mut suspects: Vec<_> = suspects(head).collect();
    suspects.dedup_by_key(|run| &run.tool);
    suspects.into_iter().find_map(|run| {
        let (path, setting) = silent_setting(run, files)?;
        Some(format!(
            "A setting keeps the broken references of {} out of its log, so none was checked. {} in {}.",
            quote(&run.tool),
            setting.remedy,
            quote(path)
        ))
    })
}

/// The runs that a setting may have silenced. A run that logs a broken reference is not silenced.
fn suspects(head: &[Build]) -> impl Iterator<Item = &Run> {
    let is_clean = |run: &Run| run.warnings.iter().all(|warning| warning.reference.is_none());
    runs(head).filter(move |run| Tool::of(run).silencing.is_some() && is_clean(run))
}

/// The log does not say which configuration the run used, so all of them must be silent.
fn silent_setting<'f>(run: &Run, files: &'f dyn Files) -> Option<(&'f str, SilentSetting)> {
    let silencing = Tool::of(run).silencing?;
    let texts = || files.paths().iter().filter_map(|path| Some((*path, files.text(path)?)));
    let (configurations, others): (Vec<_>, Vec<_>) =
        texts().partition(|(path, text)| (silencing.is_configuration)(path, text));
    let settings = configurations.iter().map(|(path, text)| Some((*path, (silencing.setting)(text)?)));
    let (path, setting) = settings.collect::<Option<Vec<_>>>()?.into_iter().next()?;

    // A command or a script that names the setting may override it, and one that names the file may print that file.
    let may_undo =
        |text: &str| text.contains(setting.name) || setting.log_file.as_ref().is_some_and(|it| text.contains(it));
    let is_undone = run.command.text.as_deref().is_some_and(may_undo)
        || others.iter().any(|(path, text)| is_script(path) && may_undo(text));
    (!is_undone).then_some((path, setting))
}

fn is_script(path: &str) -> bool {
    regex!(r"(?:^|/)(?:GNUmakefile|[Mm]akefile[.\w]*|CMakeLists\.txt|meson\.build|package\.json)$|\.(?:sh|py|mk|cmake|ya?ml)$")
        .is_match(path)
}
