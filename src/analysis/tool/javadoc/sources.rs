//! Completes a target from the sources if the log glued a label to it, lost the caret, or cut off its parameter list.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};

use super::super::diagnostic::source_of;
use super::target::{self, NOT_FOUND};
use crate::analysis::language::Language;
use crate::analysis::model::warning::{Kind, Warning};
use crate::analysis::repo::snapshot::Files;
use crate::analysis::text::paths;
use crate::analysis::text::words;

pub(super) fn resolve(warnings: &mut [Warning], files: &dyn Files) {
    let mut sources = HashMap::new();
    let mut turns = HashMap::new();
    let defined = OnceCell::new();
    for warning in warnings {
        let Some(broken) = warning.reference.as_ref().filter(|reference| reference.kind == Kind::Object) else {
            continue;
        };
        let (Some(file), Some(number)) = (&warning.origin.file, warning.origin.line) else { continue };
        let Some(source) = sources.entry(file.clone()).or_insert_with(|| JavaFile::find(file, files)) else { continue };
        let Some([line, later @ ..]) = source.lines.get((number.get() as usize).saturating_sub(1)..) else { continue };
        let written = if warning.origin.column.is_some() {
            None
        } else if warning.message == NOT_FOUND {
            let defined = defined.get_or_init(|| defined_names(files));
            let mut candidates = target::references(line);
            candidates.sort_by_key(|(_, written)| source.seems_to_know(written, defined));
            let turn = turns.entry((file.clone(), number)).and_modify(|turn| *turn += 1).or_insert(0);
            target::pick(&candidates, None, *turn)
        } else {
            target::pick(&target::references(line), Some(&broken.target), 0)
        };
        let written = written.map_or(broken.target.as_str(), |(_, written)| written);
        warning.reference = Some(target::reference(&completed(written, later.first().unwrap_or(&""))));
    }
}

struct JavaFile<'a> {
    lines: Vec<&'a str>,
    words_in_code: HashSet<&'a str>,
}

impl<'a> JavaFile<'a> {
    fn find(printed: &str, files: &'a dyn Files) -> Option<Self> {
        let lines: Vec<_> = source_of(printed, files)?.lines().collect();
        let code = lines.iter().filter(|line| !line.trim_start().starts_with(['*', '/']));
        Some(Self { words_in_code: code.flat_map(|line| words(line)).collect(), lines })
    }

    /// A name that the file imports or uses in code exists, or the file would not have compiled.
    fn seems_to_know(&self, reference: &str, defined: &HashSet<String>) -> bool {
        let name = reference.split('(').next().unwrap_or_default().rsplit(['.', '#']).next().unwrap_or_default();
        defined.contains(name) || self.words_in_code.contains(name) || reference.starts_with("java.")
    }
}

/// The unqualified names of all that the project's Java files define.
fn defined_names(files: &dyn Files) -> HashSet<String> {
    let sources = files.paths().iter().filter(|path| paths::extension(path) == Some("java"));
    let definitions = sources.filter_map(|path| Some((Language::of(path)?.definitions)(files.text(path)?))).flatten();
    definitions.filter_map(|definition| definition.name.rsplit('.').next().map(str::to_owned)).collect()
}

/// Adds the parameters that stand in the next line.
fn completed(reference: &str, next_line: &str) -> String {
    let rest = next_line.trim_start().trim_start_matches(['*', '/']).trim_start().split_once(')');
    let is_unclosed = reference.contains('(') && !reference.contains(')');
    match rest {
        Some((parameters, _)) if is_unclosed => format!("{reference} {parameters})"),
        _ => reference.to_owned(),
    }
}
