//! Rewrites the other dialects of Markdown, line by line, so that a CommonMark parser finds their headings.

use std::borrow::Cow;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MarkdownFlavour {
    CommonMark,
    /// A heading needs no space after its `#`, and may stand in an admonition, in a tab or right below a tag.
    PythonMarkdown,
    /// Indentation makes no code sample, and the text between tags is Markdown.
    Mdx,
}

/// Stands before a tag that starts a line, where CommonMark would take the following lines for HTML too.
pub(super) const FILLER: char = '\u{1}';

/// The indentation of the text in an admonition or a tab.
const INDENT: usize = 4;

pub(super) struct CommonMark<'a> {
    pub(super) text: Cow<'a, str>,
    /// Where each line starts, here and in the original. This is empty if nothing was rewritten.
    line_starts: Vec<(usize, usize)>,
}

impl<'a> CommonMark<'a> {
    pub(super) fn of(original: &'a str, dialect: MarkdownFlavour) -> Self {
        if dialect == MarkdownFlavour::CommonMark {
            return Self { text: original.into(), line_starts: Vec::new() };
        }
        let mut text = String::with_capacity(original.len());
        let mut line_starts = Vec::new();
        let mut blocks = OpenBlocks::default();
        let mut start = 0;
        for line in original.split_inclusive('\n') {
            line_starts.push((text.len(), start));
            start += line.len();
            blocks.rewrite(line, dialect, &mut text);
        }
        Self { text: text.into(), line_starts }
    }

    /// An offset in the original that is on the same line.
    pub(super) fn original(&self, offset: usize) -> usize {
        let line = self.line_starts.partition_point(|&(start, _)| start <= offset).checked_sub(1);
        line.and_then(|line| self.line_starts.get(line)).map_or(offset, |&(_, original)| original)
    }
}

/// The blocks that are open at a line.
#[derive(Default)]
struct OpenBlocks<'a> {
    /// The indentation of the first line of each admonition and tab.
    admonitions: Vec<usize>,
    fence: Option<&'a str>,
    /// What ends the comment or the raw element that is open.
    raw_until: Option<&'static str>,
}

impl<'a> OpenBlocks<'a> {
    fn rewrite(&mut self, line: &'a str, dialect: MarkdownFlavour, text: &mut String) {
        let content = line.trim_start_matches([' ', '\t']);
        if self.hides(content, dialect, text) || content.trim().is_empty() {
            text.push('\n');
            return;
        }
        let mut indent = 0;
        if dialect == MarkdownFlavour::PythonMarkdown {
            let margin = line.bytes().take(line.len() - content.len());
            let written: usize = margin.map(|byte| if byte == b'\t' { INDENT } else { 1 }).sum();
            while self.admonitions.pop_if(|outer| written < *outer + INDENT).is_some() {}
            indent = written.saturating_sub(INDENT * self.admonitions.len());
            if opens_admonition(content) {
                self.admonitions.push(written);
                text.push('\n');
                return;
            }
        }
        text.extend(std::iter::repeat_n(' ', indent));
        let title = content.trim_start_matches('#');
        if dialect == MarkdownFlavour::PythonMarkdown && indent == 0 && title.len() < content.len() {
            text.extend([content.strip_suffix(title).unwrap_or_default(), " ", title]);
            return;
        }
        if content.starts_with('<') && !content.starts_with("<!--") {
            text.push(FILLER);
        }
        text.push_str(content);
    }

    /// Whether the line belongs to a fenced sample, a comment of MDX or an element whose text is no Markdown.
    fn hides(&mut self, content: &'a str, dialect: MarkdownFlavour, text: &mut String) -> bool {
        if let Some(opening) = self.fence {
            if fence_of(content).is_some_and(|fence| fence.starts_with(opening) && fence == content.trim_end()) {
                self.fence = None;
            }
            return true;
        }
        if let Some(end) = self.raw_until {
            if content.contains(end) {
                self.raw_until = None;
            }
            return true;
        }
        // A fence may follow the mark of a list's item.
        let in_item = content.trim_start_matches(|sign: char| sign.is_ascii_digit() || "-*+.) ".contains(sign));
        self.fence = fence_of(in_item);
        if self.fence.is_some() {
            return true;
        }
        let raw = [("<pre", "</pre>"), ("<script", "</script>"), ("<style", "</style>"), ("<!--", "-->")];
        let comment = (dialect == MarkdownFlavour::Mdx).then_some(("{/*", "*/"));
        let is_opened = |(start, end): &(&str, &str)| {
            let Some(rest) = content.strip_prefix(start) else { return false };
            let is_other_tag = start.ends_with(char::is_alphabetic) && rest.starts_with(char::is_alphabetic);
            !is_other_tag && !rest.contains(end)
        };
        let Some((start, end)) = raw.into_iter().chain(comment).find(is_opened) else {
            return comment.is_some() && content.starts_with("{/*") && content.trim_end().ends_with("*/}");
        };
        self.raw_until = Some(end);
        // The element itself may have an id.
        if start.ends_with(char::is_alphabetic) {
            text.extend([content.trim_end(), end]);
        }
        true
    }
}

/// The backticks or tildes that open or close a sample.
fn fence_of(content: &str) -> Option<&str> {
    let sign = content.chars().next().filter(|sign| matches!(sign, '`' | '~'))?;
    let info = content.trim_start_matches(sign);
    if sign == '`' && info.contains('`') {
        return None;
    }
    content.strip_suffix(info).filter(|fence| fence.len() >= 3)
}

/// `!!! note`, `???+ tip`, `=== "Linux"`
fn opens_admonition(content: &str) -> bool {
    content.starts_with("!!!") || content.starts_with("???") || content.starts_with("===") && content.contains('"')
}
