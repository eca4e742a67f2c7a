//! Which reference a message means. DocLint does not name it, and without DocLint its label may be glued to it.

use std::collections::{HashMap, HashSet};

use crate::language::Language;
use crate::snapshot::Files;
use crate::text::regex;
use crate::warning::{Kind, Reference, Warning};

/// What the log quotes below a message.
#[derive(Default)]
pub(super) struct Quote {
    pub(super) source: String,
    /// Counted in characters. `None` if it is missing, or Maven has trimmed the spaces before it.
    pub(super) caret: Option<usize>,
}

pub(super) struct Target {
    pub(super) text: String,
    /// From 1, where the caret shows it.
    pub(super) column: Option<u32>,
}

impl Quote {
    /// `printed` is the target in the message, if there is one. Without it and without a caret, the `turn` of this
    /// message among those of its line picks a reference, which [`resolve`] corrects.
    pub(super) fn target(&self, printed: Option<&str>, turn: usize) -> Option<Target> {
        let caret = self.caret.and_then(|caret| self.source.char_indices().nth(caret)).map(|(offset, _)| offset);
        let written = match caret {
            Some(caret) => at_caret(&self.source, caret)
                .filter(|(_, written)| printed.is_none_or(|printed| starts(printed, written))),
            None => pick(&references(&self.source), printed, turn),
        };
        let Some((offset, text)) = written else {
            return printed.map(|printed| Target { text: without_label(printed).to_owned(), column: None });
        };
        let column = caret.and_then(|_| u32::try_from(self.source.get(..offset)?.chars().count() + 1).ok());
        Some(Target { text: text.to_owned(), column })
    }
}

/// The parameters after the first are left out, since the log loses them where the list goes on in the next line.
pub(super) fn reference(target: &str) -> Reference {
    let identity = match target.split_once('(') {
        Some((name, parameters)) => {
            format!("{name}({})", parameters.split([',', ')']).next().unwrap_or_default().trim())
        }
        None => target.to_owned(),
    };
    Reference { kind: Kind::Object, target: target.to_owned(), identity: Some(identity), may_be_external: false }
}

/// Each reference that a tag introduces, with its offset.
fn references(line: &str) -> Vec<(usize, &str)> {
    let tags = regex!(r"@(?:link|linkplain|see|value|throws|exception|uses|provides)\s+").find_iter(line);
    tags.filter_map(|tag| starting_at(line, tag.end())).collect()
}

/// The caret is on the reference or on its tag.
fn at_caret(line: &str, caret: usize) -> Option<(usize, &str)> {
    let tag = regex!(r"^(?:\{?@\w+\s+|\[)?").find(line.get(caret..)?)?;
    starting_at(line, caret + tag.end())
}

fn starting_at(line: &str, offset: usize) -> Option<(usize, &str)> {
    let reference = regex!(r"^[\w#$][\w.#$/-]*(?:<[^<>{}]*>[\w#]*)?(?:\([^(){}]*\)?)?").find(line.get(offset..)?)?;
    Some((offset, reference.as_str().trim_end()))
}

fn pick<'a>(candidates: &[(usize, &'a str)], printed: Option<&str>, turn: usize) -> Option<(usize, &'a str)> {
    match printed {
        Some(printed) => {
            candidates.iter().filter(|(_, written)| starts(printed, written)).max_by_key(|(_, written)| written.len())
        }
        None => candidates.get(turn).or(candidates.last()),
    }
    .copied()
}

/// Javadoc spaces parameters its own way.
fn starts(printed: &str, written: &str) -> bool {
    let mut printed = printed.chars().filter(|character| *character != ' ');
    written.chars().filter(|character| *character != ' ').all(|character| printed.next() == Some(character))
}

/// As far as that can be told without the source: `Type#method(int)label` loses it, `Typelabel` cannot.
fn without_label(printed: &str) -> &str {
    regex!(r"^[\w.#$/-]+(?:\([^()]*\)?)?").find(printed).map_or(printed, |target| target.as_str())
}

/// Reads from the sources what the log leaves open: a glued label, the rest of a parameter list, the caret's place.
pub(super) fn resolve(warnings: &mut Vec<Warning>, files: &dyn Files) {
    let mut lines: HashMap<&str, Vec<&str>> = HashMap::new();
    let mut turns = HashMap::new();
    let mut defined = None;
    for warning in
        warnings.iter_mut().filter(|warning| warning.origin.column.is_none() || warning.message == super::NOT_FOUND)
    {
        let (Some(broken), Some(file), Some(number)) = (&warning.reference, &warning.origin.file, warning.origin.line)
        else {
            continue;
        };
        let file = crate::paths::normalise(file);
        let Some(path) = crate::paths::tails(&file).find_map(|tail| files.ending_with(tail).first().copied()) else {
            continue;
        };
        let text = files.text(path).unwrap_or_default();
        let lines = lines.entry(path).or_insert_with(|| text.lines().collect());
        let from_here = lines.get((number.get() as usize).saturating_sub(1)..).unwrap_or_default();
        let Some(line) = from_here.first() else { continue };
        let mut candidates = references(line);
        let written = if warning.origin.column.is_some() {
            None
        } else if warning.message == super::NOT_FOUND {
            let defined = defined.get_or_insert_with(|| defined_names(files));
            candidates.sort_by_key(|(_, written)| seems_to_exist(written, text, defined));
            let turn = turns.entry((path, number)).and_modify(|turn| *turn += 1).or_insert(0);
            pick(&candidates, None, *turn)
        } else {
            pick(&candidates, Some(&broken.target), 0)
        };
        let mut target = written.map_or(broken.target.as_str(), |(_, written)| written).to_owned();
        if target.contains('(') && !target.contains(')') {
            let next = from_here.get(1).map(|next| next.trim_start().trim_start_matches(['*', '/']).trim_start());
            target
                .extend(next.and_then(|next| next.split_once(')')).into_iter().flat_map(|(rest, _)| [" ", rest, ")"]));
        }
        if broken.kind == Kind::Object {
            warning.reference = Some(reference(&target));
        }
    }
}

/// The unqualified names of all that the project's Java files define.
fn defined_names(files: &dyn Files) -> HashSet<String> {
    let sources = files.paths().iter().filter(|path| crate::paths::extension(path) == Some("java"));
    let definitions = sources.filter_map(|path| Some((Language::of(path)?.definitions)(files.text(path)?))).flatten();
    definitions.filter_map(|definition| definition.name.rsplit('.').next().map(str::to_owned)).collect()
}

/// A type that the file imports or uses in code exists, or the file would not have compiled.
fn seems_to_exist(reference: &str, text: &str, defined: &HashSet<String>) -> bool {
    let name = reference.split('(').next().unwrap_or_default().rsplit(['.', '#']).next().unwrap_or_default();
    let mut code = text.lines().filter(|line| !line.trim_start().starts_with(['*', '/']));
    let is_used = |line: &str| line.split(|character: char| !character.is_alphanumeric()).any(|word| word == name);
    defined.contains(name) || reference.starts_with("java.") || code.any(is_used)
}
