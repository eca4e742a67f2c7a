//! The rules by which two places count as one, from the surest to the weakest.
//!
//! A wrong pair hides a new finding. So a rule that lets the target differ needs the same place or the same text, and
//! a rule that lets the file differ needs the same text, or a head's place that the change did not write.

use super::candidate::Feature::{
    File, Key, Kind, Line, LineText, Member, NamedFile, Owner, Page, PrintedLine, PrintedLineIfAny, RestOfLine, Sort,
    Stem, TargetWords, WordsAfter, WordsBefore, Written,
};
use super::candidate::{Candidate, Feature};
use crate::analysis::model::warning;
use crate::analysis::text::paths;

#[derive(Clone, Copy)]
pub(crate) struct Rule {
    pub(super) name: &'static str,
    /// The features in which two places must agree.
    pub(super) same: &'static [Feature],
    pub(super) who: Who,
    pub(super) takes_repeats: bool,
}

pub(super) type Condition = fn(&Candidate<'_>) -> bool;

/// The places that a rule looks at.
#[derive(Clone, Copy)]
pub(super) enum Who {
    All,
    Both(Condition),
    BaseAndHead(Condition, Condition),
    /// One place meets the first condition and the other the second, whichever side each is on.
    OneAndOther(Condition, Condition),
}

pub(crate) static RULES: &[Rule] = &[
    // These rules pair the same target in the same file. They differ in which of several uses they take for the old
    // use.
    rule("same line in the file", &[Key, File, LineText], Who::All),
    rule("same printed line", &[Key, NamedFile, PrintedLine], Who::Both(is_untouched)),
    rule("same words before", &[Key, File, WordsBefore], Who::All),
    rule("same words after", &[Key, File, WordsAfter], Who::All),
    // This comes before "same page". Otherwise a line that left a page would be paired with a new use on that page.
    rule("line moved to another file", &[Sort, Written, LineText], Who::BaseAndHead(has_left, |it| it.is_touched)),
    rule("same owner", &[Key, File, Owner], Who::All),
    rule("same page", &[Key, Page], Who::All),
    rule("same named file", &[Key, NamedFile], Who::Both(is_untouched)),
    // Repeats are paired early. Otherwise a leftover warning of the base could hide a new reference.
    rule_for_repeats("repeat in the file", &[Key, NamedFile]),
    // The same place, whose target the tool names differently after an upgrade or a move.
    rule("same text on an untouched line", &[Sort, File, Line, Written], Who::All),
    rule("same text in the file", &[Sort, Kind, File, Written], Who::All),
    rule("role rewritten as a link", &[Sort, Page, TargetWords], Who::OneAndOther(is_link, |it| it.is_reference())),
    rule(
        "target renamed in place",
        &[Sort, File, PrintedLineIfAny, Stem],
        Who::BaseAndHead(is_renamed_in_place, is_untouched),
    ),
    rule(
        "link that follows its page",
        &[Sort, Kind, File, Stem, RestOfLine],
        Who::BaseAndHead(|it| it.key.kind == Some(warning::Kind::Anchor) && it.names_moved_file, |it| it.is_touched),
    ),
    rule("message with other details", &[Sort, File, PrintedLine, Stem], Who::Both(is_untouched_other)),
    rule("message reworded", &[Sort, File, PrintedLineIfAny], Who::Both(|it| is_untouched_other(it) && it.is_upgraded)),
    // The same target in another file.
    rule("moved with the words before", &[Key, WordsBefore], Who::BaseAndHead(has_left, |_| true)),
    rule("moved with the words after", &[Key, WordsAfter], Who::BaseAndHead(has_left, |_| true)),
    rule("moved with its owner", &[Key, Member], Who::BaseAndHead(has_left, |_| true)),
    rule("reported for another file", &[Key], Who::BaseAndHead(|it| it.may_have_moved, is_not_known_to_be_written)),
    rule_for_repeats("repeat anywhere", &[Key]),
];

const fn rule(name: &'static str, same: &'static [Feature], who: Who) -> Rule {
    Rule { name, same, who, takes_repeats: false }
}

/// A rule for repeated docstrings. One side may recognise a warning as a repeat, while the other side just finds no
/// place for it.
const fn rule_for_repeats(name: &'static str, same: &'static [Feature]) -> Rule {
    Rule {
        name,
        same,
        who: Who::OneAndOther(|it| it.is_repeat, |it| it.is_repeat || !it.is_markup),
        takes_repeats: true,
    }
}

fn is_untouched(it: &Candidate<'_>) -> bool {
    !it.is_touched
}

fn is_untouched_other(it: &Candidate<'_>) -> bool {
    !it.is_touched && !it.is_reference()
}

/// A Markdown link can mean a thing of any kind.
fn is_link(it: &Candidate<'_>) -> bool {
    it.key.kind == Some(warning::Kind::Any)
}

/// Whether the target's name may differ although the place is the same. A path that could not be made relative may also
/// differ in the folder of the checkout.
fn is_renamed_in_place(it: &Candidate<'_>) -> bool {
    let may_be_renamed = (it.is_in_renamed_file || it.names_moved_file || it.is_upgraded) && it.is_pinned_down;
    let is_file = it.key.kind == Some(warning::Kind::File);
    let is_unshortened = is_file && paths::is_absolute(&it.key.text) && it.written.is_none() && it.may_have_moved;
    !it.is_touched && (may_be_renamed || is_unshortened)
}

/// The change took the text out of its file, or the text was not found there.
fn has_left(it: &Candidate<'_>) -> bool {
    it.may_have_moved && (it.is_touched || it.written.is_none())
}

/// Without a patch, a moved file cannot be told from a repair here and a new use there.
fn is_not_known_to_be_written(it: &Candidate<'_>) -> bool {
    let is_not_in_its_file = it.is_in_known_file && it.written.is_none();
    !it.has_patch || !it.is_reference() || it.may_have_moved && (!it.is_touched || is_not_in_its_file)
}
