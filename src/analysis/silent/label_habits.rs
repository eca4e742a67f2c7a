//! Brackets alone, as in `[firing-guide]`, may be prose. A file's other labels show whether they are meant as a link.

use std::collections::{HashMap, HashSet};

use super::label_uses::LabelUse;
use crate::analysis::language::written::label_key;
use crate::analysis::repo::SourceFile;
use crate::analysis::text::regex;

/// Fewer labels of one form are no habit.
const MIN_LABELS: usize = 3;
/// For each label of the form that has no definition, so many must have one.
const DEFINED_PER_UNDEFINED: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum LabelForm {
    /// `#12`
    Number,
    /// `firing-guide`, `max_heat`
    Identifier,
    /// `Firing guide`, `shelf`
    Words,
}

/// The forms of label for which a file nearly always has a definition, when such a label stands alone in brackets.
pub(super) struct LabelHabits(HashSet<LabelForm>);

impl LabelHabits {
    /// `unlinked` are the brackets in the running text, where the links that work are masked.
    pub(super) fn of(
        source: &SourceFile<'_>,
        running: &str,
        unlinked: &[LabelUse<'_>],
        is_defined: impl Fn(&str) -> bool,
    ) -> Self {
        let mut labels: HashMap<_, [HashSet<String>; 2]> = HashMap::new();
        for found in regex!(r"(?:^|[^\]])\[([^\[\]\n]+)\](?:$|[^(\[:]|\[\])").captures_iter(source.text()) {
            let [label] = found.extract().1;
            if let Some(form) = LabelForm::of(label).filter(|_| is_defined(&label_key(label))) {
                labels.entry(form).or_default()[0].insert(label_key(label));
            }
        }
        for found in unlinked {
            let key = label_key(source.slice(found.span.clone()));
            if let Some(form) = form_in_sentence(source, running, found).filter(|_| !is_defined(&key)) {
                labels.entry(form).or_default()[1].insert(key);
            }
        }
        labels
            .retain(|_, [defined, undefined]| defined.len() >= MIN_LABELS.max(undefined.len() * DEFINED_PER_UNDEFINED));
        Self(labels.into_keys().collect())
    }

    pub(super) fn include(&self, source: &SourceFile<'_>, running: &str, found: &LabelUse<'_>) -> bool {
        form_in_sentence(source, running, found).is_some_and(|form| self.0.contains(&form))
    }
}

impl LabelForm {
    fn of(label: &str) -> Option<Self> {
        let forms = [
            (regex!(r"^#[0-9]+$"), Self::Number),
            (regex!(r"^[a-z][a-z0-9]+(?:[-_][a-z0-9]+)+$"), Self::Identifier),
            (regex!(r"^\pL\p{Ll}\pL{2,}(?:\s+[\pL-]+)*$|^\pL+(?:\s+[\pL-]+)+$"), Self::Words),
        ];
        forms.into_iter().find(|(pattern, _)| pattern.is_match(label)).map(|(_, form)| form)
    }
}

/// At the start of a line or a title, brackets are a tag. Behind an option or a command, they are a placeholder.
fn form_in_sentence(source: &SourceFile<'_>, running: &str, found: &LabelUse<'_>) -> Option<LabelForm> {
    let form = LabelForm::of(source.slice(found.span.clone())).filter(|_| found.text.is_none())?;
    let front = found.front(source, running);
    let is_in_sentence = match form {
        LabelForm::Number => true,
        LabelForm::Identifier => regex!(r"(?:(?:^|\s)\pL+,?|\*\*:|:\*\*) $").is_match(front),
        LabelForm::Words => {
            regex!(r"(?i)(?:^|\s)(?:the|an?|our|such as|see|in|of|to|by|with|from|use|using|and|or) $").is_match(front)
        }
    };
    is_in_sentence.then_some(form)
}
