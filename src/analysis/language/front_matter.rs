//! The settings at the top of a page: YAML between two `---` lines, or TOML between two `+++` lines.

use serde_json::Value;

use super::offsets::{lines_with_offsets, offset_in};

pub(crate) struct FrontMatter<'a> {
    text: &'a str,
    /// The lines between the marks.
    block: &'a str,
    /// `None` where the block is malformed.
    values: Option<Value>,
}

struct FrontMatterBlock<'a> {
    is_toml: bool,
    lines: &'a str,
    /// What follows the closing mark, if there is one.
    body: Option<&'a str>,
}

impl<'a> FrontMatter<'a> {
    /// A page without front matter has no settings.
    pub(crate) fn of(text: &'a str) -> Self {
        let Some(block) = FrontMatterBlock::of(text) else {
            return Self { text, block: "", values: Some(Value::Null) };
        };
        let values =
            if block.is_toml { toml::from_str(block.lines).ok() } else { serde_yaml::from_str(block.lines).ok() };
        Self { text, block: block.lines, values }
    }

    /// Whether the block is malformed, so that any setting may have any value.
    pub(crate) fn is_unreadable(&self) -> bool {
        self.values.is_none()
    }

    pub(crate) fn get(&self, key: &str) -> Option<&Value> {
        self.values.as_ref()?.get(key)
    }

    /// A setting that is a word or a number, and is not empty.
    pub(crate) fn text(&self, key: &str) -> Option<String> {
        match self.get(key)? {
            Value::String(text) if !text.is_empty() => Some(text.clone()),
            Value::Number(number) => Some(number.to_string()),
            _ => None,
        }
    }

    /// The strings of a setting that is a list. A single value counts as a list of one.
    pub(crate) fn texts(&self, key: &str) -> Vec<String> {
        match self.get(key) {
            Some(Value::Array(items)) => items.iter().filter_map(Value::as_str).map(String::from).collect(),
            _ => self.text(key).into_iter().collect(),
        }
    }

    pub(crate) fn is_true(&self, key: &str) -> bool {
        self.get(key) == Some(&Value::Bool(true))
    }

    /// Where the line of a top-level key starts in the page.
    pub(crate) fn offset_of(&self, key: &str) -> Option<usize> {
        let sets_key = |line: &&str| {
            let rest = line.trim_start_matches(['"', '\'']).strip_prefix(key);
            rest.is_some_and(|rest| rest.trim_start_matches(['"', '\'', ' ']).starts_with([':', '=']))
        };
        self.block.lines().find(sets_key).map(|line| offset_in(self.text, line))
    }
}

impl<'a> FrontMatterBlock<'a> {
    fn of(text: &'a str) -> Option<Self> {
        let (first, rest) = text.trim_start_matches('\u{feff}').split_once('\n')?;
        let mark = Some(first.trim_end()).filter(|mark| ["---", "+++"].contains(mark))?;
        // A page may also start with a horizontal rule. Then a blank line follows, and after that a heading or a
        // paragraph.
        let first_word = rest.split_whitespace().next()?;
        if rest.lines().next()?.trim().is_empty() && !first_word.ends_with(':') && mark == "---" {
            return None;
        }
        let is_toml = mark == "+++";
        if let Some((end, line)) = lines_with_offsets(rest).find(|(_, line)| line.trim_end() == mark) {
            return Some(Self { is_toml, lines: rest.get(..end)?, body: rest.get(end + line.len()..) });
        }
        // A patch may show only the block's first lines.
        let end = lines_with_offsets(rest).find(|(_, line)| line.trim().is_empty()).map_or(rest.len(), |(at, _)| at);
        Some(Self { is_toml, lines: rest.get(..end)?, body: None })
    }
}

/// The page without its front matter. The Markdown parser's own option is not used, because it also takes the text
/// between two later horizontal rules for front matter.
pub(crate) fn after_front_matter(text: &str) -> &str {
    FrontMatterBlock::of(text).and_then(|block| block.body).unwrap_or(text.trim_start_matches('\u{feff}'))
}

pub(crate) fn has_front_matter(text: &str) -> bool {
    FrontMatterBlock::of(text).is_some_and(|block| block.body.is_some())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn values(text: &str) -> [Option<String>; 3] {
        ["title", "slug", "id"].map(|key| FrontMatter::of(text).text(key))
    }

    #[test]
    fn yaml_and_toml_give_the_same_values_and_the_body_is_not_read() {
        let expected = [Some("A # b".to_owned()), Some("/c".to_owned()), None];
        let yaml = "\u{feff}---\r\ntitle: \"A # b\"\r\nslug:\r\n  /c # old\r\n---\r\nid: d";
        let toml = "+++\ntitle = 'A # b'\ndate = 2024-05-01\nslug = \"/c\" # old\n[menu]\nid = 'e'\n+++\nid: d";
        for text in [yaml, toml] {
            assert_eq!(values(text), expected);
            assert_eq!(after_front_matter(text).trim(), "id: d");
            assert!(text[FrontMatter::of(text).offset_of("slug").unwrap()..].starts_with("slug"));
        }
    }

    #[test]
    fn a_malformed_block_has_no_values_and_is_no_prose() {
        let text = "---\ntitle: a: b\nslug: c\n---\nText";
        assert!(FrontMatter::of(text).is_unreadable());
        assert_eq!((values(text), after_front_matter(text)), ([None, None, None], "\nText"));
    }

    #[test]
    fn a_rule_at_the_top_starts_no_block() {
        let text = "---\n\n# Kiln\n\n---\n";
        assert_eq!((has_front_matter(text), after_front_matter(text)), (false, text));
        assert_eq!(after_front_matter("---\n\nid: a\n---\nText"), "\nText");
    }

    #[test]
    fn the_start_of_a_block_is_read() {
        assert_eq!(FrontMatter::of("---\nid: 404\ntags:\n").text("id").as_deref(), Some("404"));
    }
}
