//! A Markdown heading, in the pieces that renderers treat differently.

use crate::analysis::text::regex;

#[derive(Clone, Debug)]
pub(crate) struct Heading {
    /// The offset of the heading's first line.
    pub(crate) at: usize,
    pub(crate) level: usize,
    /// The heading is written as `<h2>`, which few renderers give an id.
    pub(crate) is_html: bool,
    /// No two pieces of text follow each other.
    pub(crate) pieces: Vec<Piece>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Piece {
    /// Entities and escapes are resolved, and the marks of emphasis and links are gone.
    Text(String),
    Code(String),
    /// An image, with its alternative text.
    Image(String),
    /// A start tag or an end tag, with the id that it sets.
    Tag(Option<String>),
    Comment(String),
    /// A reference to a footnote.
    Footnote,
}

impl Heading {
    pub(super) fn push_text(&mut self, text: &str) {
        match self.pieces.last_mut() {
            Some(Piece::Text(before)) => before.push_str(text),
            _ => self.pieces.push(Piece::Text(text.to_owned())),
        }
    }

    /// The text that a reader sees. The spaces beside an image or a tag stay.
    pub(crate) fn text(&self) -> String {
        self.text_with(str::to_owned)
    }

    /// The text that a reader sees, after `rewrite` has changed the parts outside code as a renderer's extension does.
    pub(crate) fn text_with(&self, mut rewrite: impl FnMut(&str) -> String) -> String {
        let mut title = String::new();
        for piece in &self.pieces {
            match piece {
                Piece::Text(text) => title.push_str(&rewrite(text)),
                Piece::Code(code) => title.push_str(code),
                _ => {}
            }
        }
        title
    }

    /// The pieces of text outside code.
    pub(crate) fn prose(&self) -> impl Iterator<Item = &str> {
        self.pieces.iter().filter_map(|piece| match piece {
            Piece::Text(text) => Some(text.as_str()),
            _ => None,
        })
    }

    /// Takes off the braces that end the heading, and returns what stood between them: `#setup .wide`.
    pub(crate) fn split_braces(&self) -> Option<(Self, &str)> {
        let (Piece::Text(last), others) = self.pieces.split_last()? else { return None };
        let (before, inside) = last.strip_suffix('}')?.rsplit_once('{')?;
        if inside.contains('}') {
            return None;
        }
        let pieces = others.iter().cloned().chain([Piece::Text(before.to_owned())]).collect();
        Some((Self { pieces, ..*self }, inside))
    }

    /// The id that ends the heading, in any renderer's syntax: `{#id}`, `{: .wide #id }`, `{/* #id */}`, `<!-- #id -->`.
    pub(crate) fn explicit_id(&self) -> Option<&str> {
        let inside = match self.pieces.last()? {
            Piece::Comment(comment) => comment,
            _ => self.split_braces()?.1,
        };
        id_among_attributes(inside.trim_start_matches("/*").trim_end_matches("*/"))
    }

    /// Whether a template engine or an MDX expression may put other words into the heading.
    pub(crate) fn has_template(&self) -> bool {
        self.prose().any(|text| text.contains("{{") || text.contains("{%"))
    }

    /// The text, with `*` for each part that a template or a plugin may replace.
    pub(crate) fn text_with_gaps(&self) -> String {
        // `{{ version }}`, `{% icon %}`, `{name}`, `$x^2$`, the `][label]` of a link, `:rocket:`, `++ctrl+c++`
        let replaced = regex!(r"\{.*\}|\{.*|.*\}|\$.+\$|\]\[.*?\]|:[-+_0-9A-Za-z]+:|\+\+.+\+\+");
        self.text_with(|text| replaced.replace_all(text, "*").into_owned())
    }
}

/// The id in a list of attributes, which is `#setup` or `id="setup"`. Of several, the last counts.
pub(super) fn id_among_attributes(attributes: &str) -> Option<&str> {
    let words = attributes.trim_start_matches(':').split_whitespace();
    let mut ids = words.filter_map(|word| word.strip_prefix('#').or_else(|| word.strip_prefix("id=")));
    ids.next_back().map(|id| id.trim_matches(['"', '\''])).filter(|id| !id.is_empty())
}
