//! Keeps text from logs, sources and services inert. Nothing from outside is shown without passing through here.

use std::borrow::Cow;

use percent_encoding::{AsciiSet, CONTROLS, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::analysis::text::regex;

/// In characters. GitHub's limits are kept by dropping whole items, so each item needs a bound.
const MAX_CODE_LENGTH: usize = 300;
const MAX_NOTE_LENGTH: usize = 1500;

/// One line for a terminal, and so for a job's log, where the runner obeys `##[` anywhere and `::` at the start.
pub(crate) fn terminal(text: &str) -> Cow<'_, str> {
    let mut text = visible(text);
    if text.contains("##[") {
        text = text.replace("##[", "## [").into();
    }
    if text.trim_start().starts_with("::") {
        text = text.replacen("::", r"\::", 1).into();
    }
    text
}

/// The message of a workflow command.
pub(crate) fn command_message(text: &str) -> String {
    visible(text).replace("##[", "## [").replace('%', "%25")
}

/// The value of a workflow command's property.
pub(crate) fn command_property(text: &str) -> String {
    command_message(text).replace(':', "%3A").replace(',', "%2C")
}

/// A Markdown code span: the only place where GitHub leaves mentions, issue numbers and addresses alone.
pub(crate) fn code(text: &str) -> String {
    let text = shortened(text, MAX_CODE_LENGTH);
    let text = visible(&text);
    let text = if text.trim().is_empty() { "…" } else { text.trim() };
    let ticks = "`".repeat(longest_backtick_run(text) + 1);
    let padding = if text.starts_with('`') || text.ends_with('`') { " " } else { "" };
    format!("{ticks}{padding}{text}{padding}{ticks}")
}

/// A note as Markdown. Its quotations become code, and so does any other word that GitHub might act on.
pub(crate) fn note(text: &str) -> String {
    let text = shortened(text, MAX_NOTE_LENGTH);
    let mut markdown = String::new();
    for token in regex!(r"`[^`]+`|[^`\s]+|\s+|`").find_iter(&visible(&text)).map(|token| token.as_str()) {
        if token.trim().is_empty() {
            markdown.push(' ');
        } else if is_prose(token) {
            markdown.push_str(token);
        } else {
            // Two spans that touch would read as one longer delimiter.
            if markdown.ends_with('`') {
                markdown.push(' ');
            }
            markdown += &code(token.strip_prefix('`').and_then(|rest| rest.strip_suffix('`')).unwrap_or(token));
        }
    }
    markdown.trim().to_owned()
}

/// A fenced block that holds whole lines exactly. `None` where Markdown would change them or they could mislead.
pub(crate) fn fenced(language: &str, lines: &str) -> Option<String> {
    if regex!(r"[\p{Cc}\p{Bidi_Control}--\t\n]").is_match(lines) {
        return None;
    }
    let fence = "`".repeat(longest_backtick_run(lines).max(2) + 1);
    Some(format!("{fence}{language}\n{}\n{fence}", lines.strip_suffix('\n').unwrap_or(lines)))
}

/// A Markdown link around text that is Markdown already. Anything but a web address gives the text alone.
pub(crate) fn link(markdown: &str, address: Option<&str>) -> String {
    const MAX_URL_LENGTH: usize = 1000;
    const MARKUP: &AsciiSet =
        &CONTROLS.add(b' ').add(b'(').add(b')').add(b'<').add(b'>').add(b'`').add(b'\\').add(b'"');
    match address.filter(|address| address.len() <= MAX_URL_LENGTH && regex!("^https?://").is_match(address)) {
        Some(address) => format!("[{markdown}]({})", utf8_percent_encode(address, MARKUP)),
        None => markdown.to_owned(),
    }
}

/// A file's path as part of an address.
pub(crate) fn url_path(path: &str) -> String {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
    utf8_percent_encode(path, RESERVED).to_string()
}

/// At most `longest` characters, the last of which marks a cut.
pub(crate) fn shortened(text: &str, longest: usize) -> Cow<'_, str> {
    if text.chars().nth(longest).is_none() {
        return text.into();
    }
    text.chars().take(longest.saturating_sub(1)).chain(['…']).collect()
}

/// One line, in which whatever would steer the display or hide from the reader shows as a replacement character.
fn visible(text: &str) -> Cow<'_, str> {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        return text.into();
    }
    regex!(r"(?<break>\r\n|[\r\n\p{Zl}\p{Zp}])|[\p{Cc}\p{Cf}--\t]")
        .replace_all(text, |found: &regex::Captures| if found.name("break").is_some() { " " } else { "\u{fffd}" })
}

fn is_prose(word: &str) -> bool {
    let is_plain = |character: char| character.is_alphanumeric() || r#".,;:!?'"()/%-’–—…"#.contains(character);
    word.chars().all(is_plain) && !regex!(r"(?i-u)www\.|://|gh-[0-9]|:[a-z0-9-]+:").is_match(word)
}

fn longest_backtick_run(text: &str) -> usize {
    text.split(|character| character != '`').map(str::len).max().unwrap_or(0)
}

#[cfg(test)]
pub(crate) mod tests {
    use comrak::nodes::NodeValue;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    pub(crate) fn seeded() -> ProptestConfig {
        ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
    }

    /// Markup of every destination, in any order. Whatever would take effect holds the word "evil".
    pub(crate) fn hostile() -> impl Strategy<Value = String> {
        let pieces = "`¦``¦```¦~~~¦\n¦\r¦\n\n¦ ¦\t¦\\¦|¦*¦_¦[¦]¦]: ¦(¦)¦#¦:¦,¦%0A¦-->¦<!--¦</details>¦\u{202e}¦\u{2028}¦\
            \u{85}¦\0¦\x1b[2J¦é¦@evil¦evil/evil#1¦<img src=evil>¦[evil](evil)¦https://evil.example¦www.evil.example¦\
            evil@evil.example¦:evil:¦$evil$¦&#64;evil¦::evil::¦##[evil]¦<!--evil-->";
        let piece = prop::sample::select(pieces.split('¦').collect::<Vec<_>>());
        prop::collection::vec(piece, 0..8).prop_map(|pieces| pieces.concat())
    }

    /// What GitHub makes of some Markdown.
    #[derive(Debug, Default)]
    pub(crate) struct Parsed {
        /// Prose and HTML: what GitHub acts on.
        pub(crate) live: String,
        pub(crate) links: Vec<String>,
        pub(crate) code: Vec<String>,
    }

    pub(crate) fn parse(markdown: &str) -> Parsed {
        let mut options = comrak::Options::default();
        options.extension.autolink = true;
        options.extension.table = true;
        options.extension.strikethrough = true;
        let arena = comrak::Arena::new();
        let mut parsed = Parsed::default();
        for node in comrak::parse_document(&arena, markdown, &options).descendants() {
            match &node.data.borrow().value {
                NodeValue::Text(text) => parsed.live += text,
                NodeValue::HtmlInline(html) => parsed.live += html,
                NodeValue::HtmlBlock(block) => parsed.live += &block.literal,
                NodeValue::Link(link) | NodeValue::Image(link) => parsed.links.push(link.url.clone()),
                NodeValue::Code(span) => parsed.code.push(span.literal.clone()),
                NodeValue::CodeBlock(block) => parsed.code.push(block.literal.clone()),
                _ => {}
            }
        }
        parsed
    }

    fn steers_the_display(character: char) -> bool {
        (character.is_control() && character != '\t') || matches!(character, '\u{202e}' | '\u{2028}')
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_terminal_gets_one_line_without_commands(text in hostile()) {
            let line = terminal(&text);
            prop_assert!(!line.contains(steers_the_display) && !line.contains("##["));
            prop_assert!(!line.trim_start().starts_with("::"));
        }

        #[test]
        fn a_workflow_command_keeps_its_shape(text in hostile()) {
            let (property, message) = (command_property(&text), command_message(&text));
            prop_assert!(!property.contains([':', ',']));
            for part in [property, message] {
                prop_assert!(!part.contains(steers_the_display) && !part.contains("##[") && !part.contains("%0A"));
            }
        }

        #[test]
        fn a_code_span_holds_all_of_the_text(text in hostile()) {
            let text = format!("{text}x{text}");
            let parsed = parse(&format!("{} end", code(&text)));
            prop_assert_eq!(parsed.live, " end");
            prop_assert_eq!(&parsed.code, &[visible(&text).trim().to_owned()]);
            prop_assert!(!parsed.code.concat().contains(steers_the_display));
        }

        #[test]
        fn a_note_is_inert_even_where_nothing_was_quoted(text in hostile()) {
            let parsed = parse(&format!("{}\n\nend", note(&text)));
            prop_assert!(!parsed.live.contains("evil") && parsed.live.ends_with("end"), "{parsed:?}");
            prop_assert!(parsed.links.is_empty());
        }

        #[test]
        fn a_fenced_block_is_exact_or_withheld(text in hostile()) {
            let lines = format!("{text}\n");
            match fenced("diff", &lines) {
                Some(block) => prop_assert_eq!(parse(&format!("{block}\n\nend")).code, [lines]),
                None => prop_assert!(lines.replace('\n', "").contains(steers_the_display)),
            }
        }

        #[test]
        fn an_address_cannot_leave_its_link(text in hostile()) {
            let parsed = parse(&link("here", Some(&format!("https://example.org/{text}"))));
            prop_assert_eq!((parsed.live.as_str(), parsed.links.len()), ("here", 1));
        }
    }

    #[test]
    fn ordinary_text_is_left_as_it_is() {
        assert_eq!(terminal("\tsee std::vector, #[must_use] and café"), "\tsee std::vector, #[must_use] and café");
        let sentence = "The base's build (html) stopped at `a*b`; set `wait: 5m`, then re-run it.";
        assert_eq!(note(sentence), sentence);
    }

    #[test]
    fn issue_numbers_in_a_note_become_code() {
        assert_eq!(note("See #12 or GH-12"), "See `#12` or `GH-12`");
    }

    #[test]
    fn only_web_addresses_are_linked() {
        assert_eq!(link("build", Some("javascript:alert(1)")), "build");
    }
}
