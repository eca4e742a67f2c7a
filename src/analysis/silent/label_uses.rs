//! The brackets in Markdown that may be meant as a link with a label, and how sure that is.

use std::collections::HashMap;
use std::ops::Range;

use crate::analysis::language::written::{MASK, label_key};
use crate::analysis::repo::SourceFile;
use crate::analysis::text::{is_word, regex};

/// Brackets in running text that may be meant as a link.
pub(super) struct LabelUse<'t> {
    /// Of the label.
    pub(super) span: Range<usize>,
    pub(super) whole: Range<usize>,
    /// `None` for `[label]` alone. For `[label][]` it is the label.
    pub(super) text: Option<&'t str>,
}

impl LabelUse<'_> {
    /// The running text of the line, up to the first bracket.
    pub(super) fn front<'r>(&self, source: &SourceFile<'_>, running: &'r str) -> &'r str {
        running.get(source.line_around(self.whole.start).start..self.whole.start).unwrap_or_default()
    }
}

/// Links that work are masked in running text, so all brackets that remain are undefined, or no link at all.
pub(super) fn uses(running: &str) -> Vec<LabelUse<'_>> {
    let mut uses = Vec::new();
    let brackets =
        regex!(r"\[(?<text>(?:[^\[\]\n]|\n[ \t>]*[^\s\[\]])+)\](?:\[(?<label>(?:[^\[\]\n]|\n[ \t>]*[^\s\[\]])*)\])?");
    for found in brackets.captures_iter(running) {
        let (Some(whole), Some(text)) = (found.get(0), found.name("text")) else { continue };
        let (before, after) = (&running[..whole.start()], &running[whole.end()..]);
        // `a[i][j]`, `f()[0][1]`, `\[a][b]`, `[[a][b]]`, `[a][b][c]`, and a definition that did not become one.
        let continues_code = before
            .ends_with(|last: char| last.is_ascii_alphanumeric() || "])}[\\=$`.?".contains(last))
            || before.strip_suffix('_').is_some_and(|rest| rest.ends_with(is_word));
        let is_definition =
            after.starts_with(':') && before.rsplit('\n').next().is_none_or(|front| front.trim().is_empty());
        let label = found.name("label").filter(|label| !label.is_empty()).unwrap_or(text);
        let is_other_markup =
            [text, label].iter().any(|part| part.as_str().starts_with(['^', '@']) || part.as_str().ends_with('\\'));
        if continues_code
            || is_definition
            || is_other_markup
            || after.starts_with(['[', '('])
            || label.as_str().trim().is_empty()
        {
            continue;
        }
        uses.push(LabelUse {
            span: label.range(),
            whole: whole.range(),
            text: found.name("label").map(|_| text.as_str()),
        });
    }
    uses
}

/// A footnote's mark, such as `[^1]`, is a label too.
pub(super) fn footnotes(running: &str) -> impl Iterator<Item = LabelUse<'_>> {
    let marks = regex!(r"\[(?<label>\^[\w-]+)\]").captures_iter(running).filter_map(|found| {
        Some(LabelUse { span: found.name("label")?.range(), whole: found.get_match().range(), text: None })
    });
    marks.filter(|mark| !running[..mark.whole.start].ends_with('\\') && !running[mark.whole.end..].starts_with('('))
}

/// Whether brackets cannot be meant as anything but a link, whatever the rest of the file holds.
pub(super) fn is_plainly_a_link(source: &SourceFile<'_>, running: &str, found: &LabelUse<'_>) -> bool {
    let label = source.slice(found.span.clone());
    // A footnote with a name may as well be a class of characters, such as `[^a-z]`.
    let Some(text) = found.text else { return regex!(r"^\^[1-9][0-9]?$").is_match(label) };
    // A tool that is not known here may resolve a name in code: `pkg.Name`, `crate::Name`, `Name()`.
    let is_code_name = regex!(r"^`?[\w$@]+(?:(?:\.|::|#|@)[A-Za-z_]\w*)+(?:\(\)|!)?`?$|\(\)$").is_match(label);
    // Character classes, usage lines and templates: `[a-z][0-9]`, `[-v][-o FILE]`, `[{{ name }}][x]`.
    let is_notation = |part: &str| regex!(r"a-z|A-Z|0-9|[\\|{}<>=]|^-|\.\.\.|^[^\pL\x01]*$|^.$").is_match(part);
    let is_number = label.trim_start_matches('#').bytes().all(|byte| byte.is_ascii_digit());
    if is_code_name || is_notation(text) || is_notation(label) && !is_number {
        return false;
    }
    let front = found.front(source, running);
    let back = running.get(found.whole.end..).unwrap_or_default();
    if text.contains(char::from(MASK)) || front.ends_with('!') {
        return true;
    }
    // `[string][]` and `[name, age][]` are types.
    if found.span.start == found.whole.start + 1 {
        return !regex!(r"^(?:string|number|boolean|int|any|byte)$|[,:]").is_match(text) && !front.ends_with(": ");
    }
    // A commit's title starts with tags: `- [Core][Bug fix] Close the lid`.
    let starts_title = regex!(r#"(?:^[^\pL]*|[:"\x01][^\pL]*|\b[0-9a-f]{7,}\W*)$"#).is_match(front);
    let is_tagged_title =
        starts_title && regex!(r"^\**:? *[\pL`]").is_match(back) && text.split_whitespace().count() < 3;
    let is_placeholder = |part: &str| !part.contains(char::is_lowercase);
    let is_usage = is_placeholder(text) && is_placeholder(label) && !is_number && text != label;
    !is_tagged_title && !is_usage
}

/// Brackets alone may be prose. They count around a title that the sentence points to, as in `See the [firing guide]`,
/// and around code in a file that defines other labels of that kind.
pub(super) fn is_usual_shortcut(
    source: &SourceFile<'_>,
    running: &str,
    found: &LabelUse<'_>,
    defined: &HashMap<String, Range<usize>>,
) -> bool {
    if found.text.is_some() {
        return false;
    }
    let label = source.slice(found.span.clone());
    let front = found.front(source, running);
    if regex!(r"^`[^`\s-][^`]*`$").is_match(label) {
        return defined.keys().any(|key| key.starts_with('`')) && regex!(r"\b[a-z]+,? \(?$").is_match(front);
    }
    let is_title = regex!(r"^[_*]*\pL[\pL-]+(?:\s+[\pL-]+)+[_*]*$").is_match(label);
    is_title && regex!(r"(?i)\b(?:see|the|our) $").is_match(front)
}

/// `[the guide for more`, where the file defines the label `the guide` and uses that label nowhere. Gives the bracket
/// with the label's words.
pub(super) fn unclosed_uses(running: &str, unused: impl Fn(&str) -> bool) -> Vec<Range<usize>> {
    let openings = regex!(r"(?:^|[\s(])(?<open>\[[^\[\]\n]+(?:\n[^\[\]\n]+)?)(?<closed>\])?").captures_iter(running);
    let unclosed = openings.filter(|found| found.name("closed").is_none()).filter_map(|found| found.name("open"));
    let labels = unclosed.filter_map(|open| {
        let ends = regex!(r"\w+[_*]*").find_iter(open.as_str()).map(|word| word.end()).take(MAX_WORDS);
        let is_label = |end: &usize| open.as_str().get(1..*end).is_some_and(|it| unused(&loose_key(it)));
        ends.filter(is_label).last().map(|end| open.start()..open.start() + end)
    });
    labels.collect()
}

/// No label has more words.
const MAX_WORDS: usize = 12;

/// Markdown takes `[*the guide*]`, `[the-guide]` and `[the guide]` for three labels, which authors do not expect.
pub(super) fn loose_key(label: &str) -> String {
    label_key(&label.trim_matches(['_', '*', '`']).replace(['-', '_'], " "))
}
