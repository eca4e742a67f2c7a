//! A new warning in a wording that no parser knows is a broken reference if it names something that the change removed.

use std::collections::HashMap;

use super::context::Context;
use super::findings::Draft;
use crate::analysis::choice::only;
use crate::analysis::locate::{self, Placed};
use crate::analysis::model::finding::{Cause, Suggestion};
use crate::analysis::model::lines::{Head, Line};
use crate::analysis::model::warning::{Kind, Warning};
use crate::analysis::normalize::Entry;
use crate::analysis::repo::patch::{Edit, FileChange, Patch, Row};
use crate::analysis::text::{paths, regex, words};

/// How many names of one message are tried. A traceback names dozens of things, and is about the first few.
const MAX_NAMES: usize = 12;
/// A word that is on more removed lines than this is too common to be the name of a target.
const MAX_LINES: usize = 200;

/// Takes the warnings that name a removed thing out of `places`, and returns them as broken references. The flag says
/// whether any warning came close, in which case the sources may decide.
pub(super) fn take_references<'a>(
    places: &mut Vec<Placed<'a, Head>>,
    context: &Context<'a>,
) -> (Vec<Draft<'a, Head>>, bool) {
    let has_unknown = places.iter().any(|placed| placed.entry.key.kind.is_none());
    let patch = match &context.evidence.patch {
        Some(patch) if has_unknown => patch,
        _ => return (Vec::new(), false),
    };
    let removed = RemovedWords::of(patch, places);
    let warnings = context.readings.warnings.get_or_init(|| {
        let unknown = places.iter().enumerate().filter(|(_, placed)| placed.entry.key.kind.is_none());
        unknown
            .flat_map(|(position, placed)| readings(placed.entry, &removed).map(move |warning| (position, warning)))
            .collect()
    });
    let entries = context.readings.entries.get_or_init(|| {
        warnings.iter().filter_map(|(position, warning)| places.get(*position)?.entry.reread_as(warning)).collect()
    });
    let mut found: HashMap<usize, Draft<'a, Head>> = HashMap::new();
    for ((position, _), placed) in
        warnings.iter().zip(locate::locate(entries, context.head.tree, context.head.to_test_merge))
    {
        if !found.contains_key(position) {
            found.extend(as_reference(placed, &removed, context).map(|draft| (*position, draft)));
        }
    }
    let mut positions = 0..;
    places.retain(|_| positions.next().is_some_and(|position| !found.contains_key(&position)));
    (found.into_values().filter(|draft| !draft.placed.is_repeat).collect(), !warnings.is_empty())
}

/// A copy of the warning for each name in it that the change may have removed. Names that look like code come first.
fn readings(entry: &Entry<'_>, removed: &RemovedWords<'_>) -> impl Iterator<Item = Warning> {
    let message = &entry.warning.message;
    let is_own_file = |name: &str| entry.file.as_deref().is_some_and(|file| paths::ends_with(file, name));
    let mut names: Vec<_> = names(message).filter(|name| removed.may_hold(name) && !is_own_file(name)).collect();
    names.sort_by_key(|name| (!is_like_code(name), !is_quoted(name, message)));
    names.dedup();
    let reading = |name| Warning {
        reference: Warning::broken(Kind::Any, name, Default::default(), "").reference,
        ..entry.warning.clone()
    };
    names.into_iter().take(MAX_NAMES).map(reading)
}

/// `'begin soak'` and `REQ_DOOR` of `Need has no part 'begin soak' in REQ_DOOR.`, and its ordinary words too.
fn names(text: &str) -> impl Iterator<Item = &str> {
    let quoted =
        regex!(r#"\B['"`‘“]([^'"`’”\n]{2,200})['"`’”]\B"#).captures_iter(text).filter_map(|found| found.get(1));
    quoted.chain(regex!(r"[\w./]*\w(?:(?:::|[-./#])\w+)*").find_iter(text)).map(|found| found.as_str())
}

fn is_like_code(name: &str) -> bool {
    regex!(r"[_./#:-]|\p{Ll}\p{Lu}|\p{L}[0-9]").is_match(name) && name.contains(char::is_alphabetic)
}

fn is_quoted(name: &str, message: &str) -> bool {
    message
        .match_indices(name)
        .any(|(start, _)| message.get(..start).is_some_and(|before| before.ends_with(['\'', '"', '`', '‘', '“'])))
}

/// `None` unless the change removed what the reading names.
fn as_reference<'a>(
    placed: Placed<'a, Head>,
    removed: &RemovedWords<'_>,
    context: &Context<'a>,
) -> Option<Draft<'a, Head>> {
    let (name, explainer) = (placed.entry.target()?, context.explainer);
    let is_markup = placed.spot.as_ref().is_some_and(|spot| spot.is_markup);
    // An ordinary word of the message may happen to be the name of a removed function or heading.
    if !is_like_code(name) && !is_quoted(name, &placed.entry.warning.message) && !is_markup {
        return None;
    }
    let is_meant = |cause: &Cause| match cause.line {
        None => {
            [&*cause.path, paths::without_extension(&cause.path), &cause.name].iter().any(|old| is_one_path(old, name))
        }
        Some(_) => !explainer.is_defined(&placed) && (is_like_code(name) || is_markup || cause.noun != "heading"),
    };
    let (cause, suggestion) = match explainer.cause(&placed).filter(is_meant) {
        Some(cause) => (cause, explainer.suggestion(&placed)),
        None if explainer.is_defined(&placed) => return None,
        None => by_text(&placed, removed, context)?,
    };
    Some(Draft { cause: Some(cause), suggestion, ..Draft::new(placed) })
}

fn is_one_path(old: &str, name: &str) -> bool {
    paths::ends_with(old, name.trim_start_matches(['.', '/'])) || paths::ends_with(name, old)
}

/// For a thing that an extension defines in its own way, such as `:id: REQ_DOOR`: the change took the name off a line,
/// and a line that it leaves alone still uses it.
fn by_text(
    placed: &Placed<'_, Head>,
    removed: &RemovedWords<'_>,
    context: &Context<'_>,
) -> Option<(Cause, Option<Suggestion>)> {
    let (name, head) = (placed.entry.target()?, context.head.tree);
    let spot = placed.spot.as_ref().filter(|spot| spot.written() == name && !placed.is_touched(head))?;
    let is_gone_from = |change: &FileChange| match change.new_path.as_deref().and_then(|path| head.source(path)) {
        // Within code, the name is that of a parameter or the like, which the warning only describes.
        Some(file) if file.path == spot.source.path => {
            let is_added = change.rows.iter().any(|row| row.edit == Edit::Added && holds(row, name));
            file.language().is_some_and(|language| language.is_page) && !is_added
        }
        Some(file) => file.occurrences(name, true).is_empty(),
        None => true,
    };
    let lines: Vec<_> =
        removed.lines_with(name).filter(|(change, row)| holds(row, name) && is_gone_from(change)).collect();
    // The shortest line most likely defines the name. A line that only uses it has other text too.
    let (change, row) = lines.iter().min_by_key(|(_, row)| row.text.trim().len())?;
    let renamed_to = replacement(change, row, name).map(String::from);
    let suggestion = renamed_to.clone().map(|new| Suggestion { replacement: Some(new.clone()), target: new });
    let (path, line) = (change.old_path.clone()?, Some(Line::new(row.old)));
    Some((Cause { path, line, noun: "name", name: name.to_owned(), renamed_to }, suggestion))
}

fn holds(row: &Row, name: &str) -> bool {
    if name.contains(' ') { row.text.contains(name) } else { names(&row.text).any(|other| other == name) }
}

/// What stands in the name's place on the line that replaces `row`, if nothing else on it differs.
fn replacement<'c>(change: &'c FileChange, row: &Row, name: &str) -> Option<&'c str> {
    let (before, after) = row.text.split_once(name).filter(|(before, _)| !before.trim().is_empty())?;
    let block =
        change.rows.iter().skip_while(|other| !std::ptr::eq(*other, row)).take_while(|other| other.edit != Edit::Kept);
    let new_names = block
        .filter(|other| other.edit == Edit::Added)
        .filter_map(|new| new.text.strip_prefix(before)?.strip_suffix(after));
    only(new_names).filter(|new| !new.is_empty() && new.contains(' ') == name.contains(' '))
}

/// Where the change removes each word that the unknown warnings hold.
struct RemovedWords<'p> {
    /// By the word in lower case. A word in the name of a removed file has an entry without lines.
    lines: HashMap<String, Vec<(&'p FileChange, &'p Row)>>,
}

impl<'p> RemovedWords<'p> {
    fn of(patch: &'p Patch, places: &[Placed<'_, Head>]) -> Self {
        let unknown = places.iter().filter(|placed| placed.entry.key.kind.is_none());
        let wanted: std::collections::HashSet<_> =
            unknown.flat_map(|placed| words(&placed.entry.warning.message)).map(str::to_lowercase).collect();
        let wanted_in = |text: &'p str| words(text).map(str::to_lowercase).filter(|word| wanted.contains(word));
        let mut lines: HashMap<_, Vec<_>> = HashMap::new();
        for change in patch.files() {
            if change.old_path != change.new_path {
                for word in wanted_in(change.old_path.as_deref().unwrap_or_default()) {
                    lines.entry(word).or_default();
                }
            }
            for row in change.rows.iter().filter(|row| row.edit == Edit::Removed) {
                wanted_in(&row.text).for_each(|word| lines.entry(word).or_default().push((change, row)));
            }
        }
        Self { lines }
    }

    /// The name's last word must be among the removed ones, unless it is a file's extension.
    fn may_hold(&self, name: &str) -> bool {
        words(name).rev().take(2).any(|word| self.lines.contains_key(&word.to_lowercase()))
    }

    fn lines_with(&self, name: &str) -> impl Iterator<Item = (&'p FileChange, &'p Row)> {
        let lines = words(name).map(|word| self.lines.get(&word.to_lowercase()).map_or(&[][..], Vec::as_slice));
        lines.min_by_key(|lines| lines.len()).filter(|lines| lines.len() <= MAX_LINES).into_iter().flatten().copied()
    }
}

#[cfg(test)]
mod tests {
    use crate::analysis::testing::{Case, sphinx};

    fn warning(message: &str, page: &str) -> Case {
        Case::new(sphinx(&[]), sphinx(&[&format!("docs/a.rst:1: WARNING: {message}")])).file("docs/a.rst", page)
    }

    #[test]
    fn a_renamed_file_object_or_id_is_a_reference_in_any_wording() {
        warning("gallery gave up on art/vase.csv today", ".. gallery:: art/vase.csv\n")
            .rename(("docs/art/vase.csv", "1\n"), ("docs/art/urn.csv", "1\n"))
            .check(&["fail", "new docs/a.rst:1 art/vase.csv, cause docs/art/vase.csv, fix art/urn.csv"]);
        warning("plotter dislikes 'kiln.heat'", ".. plot-of:: kiln.heat\n")
            .edit("kiln.py", "def heat():\n    pass\n", "\n")
            .check(&["fail", "new docs/a.rst:1 kiln.heat, cause kiln.py:1"]);
        warning("story S_1 hangs on REQ_DOOR", ".. story:: Bolt\n   :after: REQ_DOOR\n")
            .edit("docs/b.rst", ".. story:: Door\n   :key: REQ_DOOR\n", ".. story:: Door\n   :key: REQ_HATCH\n")
            .check(&["fail", "new docs/a.rst:2 REQ_DOOR, cause docs/b.rst:2, fix REQ_HATCH"]);
    }

    #[test]
    fn a_warning_that_only_shares_a_word_with_the_change_is_none() {
        let other = ["pass", "new docs/a.rst:1 (other)"];
        warning("the glaze is too thick", "A glaze\n").edit("kiln.py", "def glaze():\n    pass\n", "\n").check(&other);
        warning("odd value 'cones'", "Use cones\n").edit("docs/b.md", "# Cones\n", "# Heat\n").check(&other);
        warning("heat_up is slow", "Call heat_up\n")
            .edit("kiln.py", "def heat_up(a):\n    pass\n", "def heat_up(b):\n    pass\n")
            .check(&other);
        warning("old/vase.csv is large", "See\n").rename(("art/vase.csv", "1\n"), ("art/urn.csv", "1\n")).check(&other);
    }
}
