//! Which reference a message means. DocLint does not name it, and without DocLint its label may be glued to it.

use crate::analysis::model::warning::{Kind, Reference};
use crate::analysis::text::regex;

/// DocLint's whole message about a broken reference. It does not name the target.
pub(super) const NOT_FOUND: &str = "reference not found";

/// What the log quotes below a message.
#[derive(Default)]
pub(super) struct QuotedLine {
    pub(super) source: String,
    /// Counted in characters. `None` if it is missing, or Maven has trimmed the spaces before it.
    pub(super) caret: Option<usize>,
}

#[derive(Default)]
pub(super) struct QuotedTarget {
    pub(super) text: String,
    /// From 1, where the caret shows it.
    pub(super) column: Option<u32>,
}

impl QuotedLine {
    /// Finds the broken reference in the quoted line. `printed` is the target that the message names, if any. With
    /// neither `printed` nor a caret, the line's reference number `turn` is taken, and `sources::resolve` corrects that
    /// guess.
    pub(super) fn target(&self, printed: Option<&str>, turn: usize) -> Option<QuotedTarget> {
        let caret = self.caret.and_then(|caret| self.source.char_indices().nth(caret)).map(|(offset, _)| offset);
        let written = match caret {
            Some(caret) => at_caret(&self.source, caret)
                .filter(|(_, written)| printed.is_none_or(|printed| starts(printed, written))),
            None => pick(&references(&self.source), printed, turn),
        };
        let Some((offset, text)) = written else {
            return printed.map(|printed| QuotedTarget { text: without_label(printed).to_owned(), column: None });
        };
        let column = caret.and_then(|_| u32::try_from(self.source.get(..offset)?.chars().count() + 1).ok());
        Some(QuotedTarget { text: text.to_owned(), column })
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
    Reference { kind: Kind::Object, target: target.into(), identity: Some(identity), may_be_external: false }
}

/// Each reference that a tag introduces, with its offset.
pub(super) fn references(line: &str) -> Vec<(usize, &str)> {
    // {@link A#f(int) label}
    let tags = regex!(r"@(?:link|linkplain|see|value|throws|exception|uses|provides)\s+").find_iter(line);
    tags.filter_map(|tag| starting_at(line, tag.end())).collect()
}

/// The caret is on the reference or on its tag.
fn at_caret(line: &str, caret: usize) -> Option<(usize, &str)> {
    let tag = regex!(r"^(?:\{?@\w+\s+|\[)?").find(line.get(caret..)?)?;
    starting_at(line, caret + tag.end())
}

fn starting_at(line: &str, offset: usize) -> Option<(usize, &str)> {
    // java.base/java.util.List<T>#add(int, T)
    let reference = regex!(r"^[\w#$][\w.#$/-]*(?:<[^<>{}]*>[\w#]*)?(?:\([^(){}]*\)?)?").find(line.get(offset..)?)?;
    Some((offset, reference.as_str().trim_end()))
}

pub(super) fn pick<'a>(
    candidates: &[(usize, &'a str)],
    printed: Option<&str>,
    turn: usize,
) -> Option<(usize, &'a str)> {
    match printed {
        Some(printed) => {
            candidates.iter().filter(|(_, written)| starts(printed, written)).max_by_key(|(_, written)| written.len())
        }
        None => candidates.get(turn).or(candidates.last()),
    }
    .copied()
}

/// Whether `printed` starts with `written`. Spaces are ignored, because Javadoc changes those between parameters.
fn starts(printed: &str, written: &str) -> bool {
    let mut printed = printed.chars().filter(|character| *character != ' ');
    written.chars().filter(|character| *character != ' ').all(|character| printed.next() == Some(character))
}

/// Removes a label that Javadoc glued to the target. Without the source, this works for `Type#method(int)label` but not
/// for `Typelabel`.
fn without_label(printed: &str) -> &str {
    regex!(r"^[\w.#$/-]+(?:\([^()]*\)?)?").find(printed).map_or(printed, |target| target.as_str())
}
