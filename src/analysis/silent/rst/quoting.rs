//! Tells the markup that reST reads from the markup that is only quoted.

use crate::analysis::language::written::MASK;
use crate::analysis::text::regex;

/// Masks the inside of each literal, and each escaped sign. The backquotes stay.
pub(super) fn without_literals(running: &str) -> String {
    let literals = regex!(r"``(?<inside>(?:[^\n]|\n[ \t]*\S)+?`*)``|\\[!-~]");
    let masked = literals.replace_all(running, |found: &regex::Captures<'_>| {
        let mask = |length| char::from(MASK).to_string().repeat(length);
        found.name("inside").map_or_else(|| mask(2), |inside| format!("``{}``", mask(inside.len())))
    });
    masked.into_owned()
}

/// Whether an offset lies between two backquotes, where markup is only quoted.
pub(super) fn is_quoted(text: &str, offset: usize) -> bool {
    /// This bounds the work in a paragraph that never ends.
    const MAX_REACH: usize = 4000;
    let before = text.get(text.floor_char_boundary(offset.saturating_sub(MAX_REACH))..offset).unwrap_or_default();
    let paragraph =
        before.rsplit('\n').enumerate().take_while(|(number, line)| *number == 0 || !line.trim().is_empty());
    paragraph.flat_map(|(_, line)| line.bytes()).filter(|&byte| byte == b'`').count() % 2 == 1
}
