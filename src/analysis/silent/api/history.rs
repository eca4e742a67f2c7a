//! Texts about earlier versions, which may name what is gone.

use crate::analysis::repo::pairing::Occurrence;
use crate::analysis::site::role::is_news_fragment;
use crate::analysis::text::regex;

/// Whether the text tells of earlier versions, as a changelog or a note on a deprecation does.
pub(super) fn is_in_history(place: &Occurrence<'_>) -> bool {
    let source = place.source;
    let is_log = regex!(
        r"(?i)change|history|news|release|whats.?new|migrat|upgrad|deprecat|(?:^|/)versions\.|(?:^|/)v?[0-9]+\.[0-9]"
    );
    let start = source.text().floor_char_boundary(place.span.start.saturating_sub(400));
    let lines = source.slice(start..place.span.start).rsplit('\n');
    let mut block = lines.scan(false, |has_ended, line| {
        let is_inside = !*has_ended;
        *has_ended |= line.trim_start().starts_with(".. ") || line.starts_with(char::is_alphanumeric);
        is_inside.then_some(line)
    });
    !source.is_code() && is_log.is_match(source.path)
        || block.any(|line| regex!(r"version(?:changed|removed)|deprecated(?:::|\})").is_match(line))
}

/// Whether a text about earlier versions says that something was taken away. The words may stand in the note itself,
/// in a line that introduces the note, or in the file's name.
pub(super) fn may_name_what_is_gone(place: &Occurrence<'_>) -> bool {
    if !is_in_history(place) || is_named_as_successor(place) {
        return false;
    }
    let taken_away = regex!(
        r"(?xi) remov | deprecat | renam | delet | replac | supersed | obsolet | migrat | upgrad | incompatib | breaking
        | \b(?: drop(?:s|ped)? | mov(?:e|es|ed) | merged | split | gone | no\s+longer | instead | old | former(?:ly)?
        | previous(?:ly)? | private | internal | (?:is|are)\s+now | bec[ao]mes? | used\s+to )\b | -> | => | →"
    );
    let path = place.source.path;
    let is_notice_of_removal = is_news_fragment(path) && path.contains(".change");
    is_notice_of_removal || [path].into_iter().chain(note_with_headings(place)).any(|line| taken_away.is_match(line))
}

/// ``Use :func:`fire` instead``, ``renamed to :func:`fire` ``
fn is_named_as_successor(place: &Occurrence<'_>) -> bool {
    const MAX_REACH: usize = 120;
    let start = place.source.text().floor_char_boundary(place.span.start.saturating_sub(MAX_REACH));
    let introduction = regex!(
        r"(?x) (?: (?:[.,;:(]\s*|[Pp]lease\s+) [Uu]se | in\s+favou?r\s+of | (?:renamed|moved)\s+to | (?:replaced|superseded)\s+(?:by|with) )
        \s+ (?:the\s+)? [:{][\w:]+[:}] ` [^`]* $"
    );
    introduction.is_match(place.source.slice(start..place.span.start))
}

/// The lines of the list item or paragraph around a place, of the items that hold it, and of the nearest line above
/// the list, which is the list's heading or introduction.
fn note_with_headings<'a>(place: &Occurrence<'a>) -> Vec<&'a str> {
    /// No real section of release notes is longer.
    const MAX_LINES: usize = 500;
    let source = place.source;
    let own_line = source.line_around(place.span.start);
    let starts_item = |line: &str| regex!(r"^\s*(?:[-*+]|[#\d]+\.)\s").is_match(line);
    let depth_of = |line: &str| line.len() - line.trim_start().len();
    let below = source.slice(own_line.end..source.paragraph_end(own_line.start)).lines();
    let mut lines: Vec<_> = below.take(MAX_LINES).take_while(|line| !starts_item(line)).collect();
    // Set once the start of the note is reached. From there on, only a line that stands further left counts.
    let mut outer_than = None;
    for line in source.slice(0..own_line.end).lines().rev().take(MAX_LINES) {
        let has_words = line.contains(char::is_alphanumeric);
        let is_introduction = outer_than.is_some() && has_words && depth_of(line) == 0 && !starts_item(line);
        if outer_than.is_none_or(|depth| has_words && depth_of(line) < depth) || is_introduction {
            lines.push(line);
            if outer_than.is_some() || starts_item(line) {
                outer_than = Some(depth_of(line));
            } else if !has_words {
                outer_than = Some(usize::MAX);
            }
        }
        if is_introduction {
            break;
        }
    }
    lines
}
