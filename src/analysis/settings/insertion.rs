//! Adds an entry to a list in a configuration file. Text is only ever inserted, so every comment stays.

use std::ops::Range;

use crate::analysis::text::{group, regex};

/// Text to insert into a file. Several insertions at one offset can follow each other.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Insertion {
    pub(crate) path: String,
    pub(crate) offset: usize,
    pub(crate) text: String,
}

/// A file that is to get an entry.
#[derive(Clone, Copy)]
pub(crate) struct ListFile<'a> {
    pub(crate) path: &'a str,
    pub(crate) text: &'a str,
}

impl ListFile<'_> {
    /// Adds `entry` and a comma as the first item between the brackets of `span`.
    pub(crate) fn first_in_brackets(self, span: &Range<usize>, entry: &str) -> Option<Insertion> {
        let inside = self.inside(span)?;
        let Some(found) =
            regex!(r"\A[ \t]*(?:(?:#|//).*)?\r?\n(?:[ \t]*\r?\n)*(?<indent>[ \t]*)(?<next>.?)").captures(inside)
        else {
            let padding = inside.len() - inside.trim_start().len();
            return Some(self.at(span.start + 1 + padding, format!("{entry}, ")));
        };
        // An empty list shows only the indentation of its closing bracket.
        let indent =
            format!("{}{}", group(&found, "indent"), if group(&found, "next").is_empty() { "    " } else { "" });
        Some(self.lines_after(span.start, &indented(&format!("{entry},"), &indent)))
    }

    /// Adds `entry` as the last item if that item can have a line of its own and needs no new comma before it.
    /// Otherwise the entry becomes the first item.
    pub(crate) fn in_brackets(self, span: &Range<usize>, entry: &str) -> Option<Insertion> {
        let inside = self.inside(span)?;
        let last_line = regex!(
            r#"\n(?<indent>[ \t]*)(?:[^\s#/"']|"[^"\n]*"|'[^'\n]*')(?:[^#\n"']|"[^"\n]*"|'[^'\n]*')*,[ \t]*(?:(?:#|//).*)?\r?\n[ \t]*\z"#
        );
        let first_indent = regex!(r"\n([ \t]*)\S").captures(inside).map(|found| found.extract::<1>().1[0]);
        match last_line.captures(inside) {
            Some(found) if Some(group(&found, "indent")) == first_indent && !group(&found, "indent").is_empty() => {
                let line_start = span.start + 1 + found.get(0)?.start() + 1;
                Some(self.lines_after(line_start, &indented(&format!("{entry},"), group(&found, "indent"))))
            }
            _ => self.first_in_brackets(span, entry),
        }
    }

    /// Adds `entry` to the YAML mapping or TOML table that `key` names. The key must stand in the file only once.
    pub(crate) fn below_key(self, key: &str, entry: &str) -> Option<Insertion> {
        let keys =
            regex!(r#"(?m)^[^#\n]*?\b(?<key>[\w-]+)["']?(?:[ \t]*[:=][ \t]*(?<brace>\{)|(?::|\])[ \t]*(?:#.*)?\r?$)"#);
        let mut found = keys.captures_iter(self.text).filter(|found| group(found, "key") == key);
        let (Some(found), None) = (found.next(), found.next()) else { return None };
        if let Some(brace) = found.name("brace") {
            let is_empty = self.text.get(brace.end()..)?.trim_start().starts_with('}');
            // TOML allows no comma after the last entry.
            if is_empty && self.path.ends_with(".toml") {
                return None;
            }
            return self.first_in_brackets(&(brace.start()..self.text.len()), entry);
        }
        let key_line = found.get(0)?;
        let is_entry = |line: &&str| !line.trim().is_empty() && !line.trim_start().starts_with('#');
        let next = self.text.get(key_line.end()..)?.lines().find(is_entry).unwrap_or_default();
        let (own, below) = (indent_of(key_line.as_str()), indent_of(next));
        let is_nested = self.path.ends_with(".toml") || below.len() > own.len();
        let indent = if is_nested { below.to_owned() } else { format!("{own}    ") };
        Some(self.lines_after(found.name("key")?.start(), &indented(entry, &indent)))
    }

    /// Adds whole lines before the line that holds `offset`.
    pub(crate) fn lines_before(self, offset: usize, lines: &str) -> Insertion {
        let mark = self.text.len() - self.text.trim_start_matches('\u{feff}').len();
        let start = self.text.get(..offset).and_then(|front| front.rfind('\n')).map_or(mark, |end| end + 1);
        self.at(start, format!("{lines}\n"))
    }

    /// Adds whole lines after the line that holds `offset`.
    pub(crate) fn lines_after(self, offset: usize, lines: &str) -> Insertion {
        let line = self.text.get(offset..).unwrap_or_default().lines().next().unwrap_or_default();
        self.at(offset + line.len(), format!("\n{lines}"))
    }

    /// Adds whole lines after the last line that is not blank.
    pub(crate) fn lines_at_end(self, lines: &str) -> Insertion {
        self.lines_after(self.text.trim_end().len(), lines)
    }

    /// What follows the opening bracket of `span`, up to the span's last byte.
    fn inside(&self, span: &Range<usize>) -> Option<&str> {
        self.text.get(span.start..span.end.checked_sub(1)?)?.strip_prefix(['[', '{'])
    }

    fn at(self, offset: usize, text: String) -> Insertion {
        let text = if self.text.contains("\r\n") { text.replace('\n', "\r\n") } else { text };
        Insertion { path: self.path.to_owned(), offset, text }
    }
}

/// A string in the quotes that `sample` uses first. `None` if the string would need an escape.
pub(crate) fn quoted_like(sample: &str, text: &str) -> Option<String> {
    let mark = sample.chars().find(|sign| ['"', '\''].contains(sign)).unwrap_or('"');
    let needs_escape = text.contains(|sign: char| sign == mark || sign == '\\' || sign.is_control());
    (!needs_escape).then(|| format!("{mark}{text}{mark}"))
}

fn indent_of(line: &str) -> &str {
    line.strip_suffix(line.trim_start()).unwrap_or_default()
}

fn indented(lines: &str, indent: &str) -> String {
    lines.lines().map(|line| format!("{indent}{line}")).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
impl Insertion {
    pub(crate) fn applied_to(&self, text: &str) -> String {
        format!("{}{}{}", &text[..self.offset], self.text, &text[self.offset..])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_joins_a_bracketed_list_in_its_layout() {
        let rows = [
            ("{}", "{n, }"),
            ("{ a }", "{ n, a }"),
            ("{\r\n  a,  # why\r\n}", "{\r\n  a,  # why\r\n  n,\r\n}"),
            ("[ // old\n\ta\n]", "[ // old\n\tn,\n\ta\n]"),
            ("{\n  a  # one, two,\n}", "{\n  n,\n  a  # one, two,\n}"),
            ("{\n}", "{\n    n,\n}"),
        ];
        for (text, expected) in rows {
            let insertion = ListFile { path: "a.py", text }.in_brackets(&(0..text.len()), "n").unwrap();
            assert_eq!(insertion.applied_to(text), expected);
        }
    }

    #[test]
    fn an_entry_goes_below_its_key() {
        let rows = [
            ("a.yml", "m: # why\n# old\n   a: b\n", Some("m: # why\n   n\n# old\n   a: b\n")),
            ("a.yml", "  m:\nz: 1", Some("  m:\n      n\nz: 1")),
            ("a.yml", "m: {a: b}\n", Some("m: {n, a: b}\n")),
            ("a.toml", "[p.m]\na = 1\n", Some("[p.m]\nn\na = 1\n")),
            ("a.yml", "m: *moves\n# m:\n", None),
            ("a.yml", "m:\n  a: b\nz:\n  m:\n", None),
        ];
        for (path, text, expected) in rows {
            let edited = ListFile { path, text }.below_key("m", "n").map(|insertion| insertion.applied_to(text));
            assert_eq!(edited.as_deref(), expected);
        }
    }
}
