//! The section titles of reStructuredText.

use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use crate::analysis::language::offsets::{indentation, is_within, lines_with_offsets};
use crate::analysis::language::roles::own_title;
use crate::analysis::text::{group, regex};

/// From this length on, docutils accepts an underline that is shorter than its title.
const LONG_UNDERLINE: usize = 4;

#[derive(Debug)]
pub(crate) struct Title<'a> {
    pub(crate) at: usize,
    /// The title as written, with its inline markup.
    pub(crate) written: &'a str,
    /// The title stands inside a directive, and only some directives allow sections.
    pub(crate) is_nested: bool,
}

/// The titles outside `samples`.
pub(in crate::analysis::language) fn outside<'a>(text: &'a str, samples: &[Range<usize>]) -> Vec<Title<'a>> {
    let lines: Vec<_> = lines_with_offsets(text).map(|(at, line)| (at, line.trim_start_matches('\u{feff}'))).collect();
    let mut titles = Vec::new();
    // Whether a block can start at the line, and whether the line before it belongs to a directive or a label.
    let (mut starts_block, mut in_markup) = (true, false);
    let mut rest = lines.as_slice();
    while let [(_, line), later @ ..] = rest {
        let follows_markup = in_markup && indentation(line) == 0;
        if (starts_block || follows_markup)
            && let Some((title, after)) = title_at(rest)
        {
            if !is_within(samples, title.at) {
                titles.push(title);
            }
            (starts_block, in_markup, rest) = (true, false, after);
            continue;
        }
        starts_block = line.trim().is_empty();
        in_markup = line.starts_with("..") || indentation(line) > 0;
        rest = later;
    }
    titles
}

type Lines<'l, 'a> = &'l [(usize, &'a str)];

/// The title that these lines start with, and the lines after it.
fn title_at<'l, 'a>(lines: Lines<'l, 'a>) -> Option<(Title<'a>, Lines<'l, 'a>)> {
    let (at, title, underline, after) = match *lines {
        [(_, over), (at, title), (_, under), ref after @ ..]
            if is_rule(over) && over.trim_end() == under.trim_end() =>
        {
            (at, title, under, after)
        }
        [(at, title), (_, under), ref after @ ..] if is_rule(under) && indentation(title) == indentation(under) => {
            let starts_other_block =
                [".. ", "- ", "* ", "+ ", "| ", ">>> "].iter().any(|it| title.trim_start().starts_with(it));
            if starts_other_block || is_rule(title) && title.trim().len() >= LONG_UNDERLINE {
                return None;
            }
            (at, title, under, after)
        }
        _ => return None,
    };
    let (written, length) = (title.trim(), underline.trim().len());
    let is_title = !written.is_empty() && (length >= LONG_UNDERLINE || length >= written.width());
    is_title.then_some((Title { at, written, is_nested: indentation(underline) > 0 }, after))
}

/// Whether a line repeats one sign.
fn is_rule(line: &str) -> bool {
    let line = line.trim().as_bytes();
    line.first().is_some_and(|first| first.is_ascii_punctuation() && line.iter().all(|sign| sign == first))
}

impl Title<'_> {
    /// The text that docutils makes the id of. `role_text` is given a role's name and body, and says what it shows.
    pub(crate) fn text_with(&self, mut role_text: impl FnMut(&str, &str) -> String) -> String {
        if !self.written.contains(['`', '*', '\\', '|', '_']) {
            return self.written.to_owned();
        }
        let markup = regex!(
            r"(?x) \\[\ ] | \\(?<escaped>.) | ``(?<literal>.+?)``
            | (?::(?<role>[-+.:_0-9A-Za-z]+):)? `(?<body>[^`]+)` (?<link>__?)?
            | (?-u:\B) \*\*? (?<emphasis>[^*\ ](?:[^*]*[^*\ ])?) \*\*? (?-u:\B)
            | (?-u:\B) \| (?<substitution>[^|\ ](?:[^|]*[^|\ ])?) \|_{0,2}"
        );
        let shown = |found: &regex::Captures<'_>| match (group(found, "role"), group(found, "body")) {
            ("", "") => ["escaped", "literal", "emphasis", "substitution"].map(|name| group(found, name)).concat(),
            ("", body) if found.name("link").is_some() => own_title(body).unwrap_or(body).to_owned(),
            ("", body) => body.to_owned(),
            (role, body) => role_text(role, body),
        };
        markup.replace_all(self.written, shown).into_owned()
    }

    /// The text, with `*` for each role, substitution and footnote. `None` if the title has none of them.
    pub(crate) fn text_with_gaps(&self) -> Option<String> {
        if !self.written.contains(['`', '|', '[']) {
            return None;
        }
        let replaced = regex!(r"\|[^| ][^|]*\||\[[^\]]+\]_").replace_all(self.written, "\0");
        let text = Title { written: &replaced, ..*self }.text_with(|_, _| "\0".to_owned());
        text.contains('\0').then(|| text.replace('\0', "*"))
    }
}
