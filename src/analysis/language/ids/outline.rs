//! The headings and the written ids of a Markdown page. Nothing in a sample or a comment is among them.

use std::ops::Range;

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::heading::{Heading, Piece, id_among_attributes};
use crate::analysis::language::flavour::{CommonMark, FILLER, MarkdownFlavour};
use crate::analysis::language::front_matter::after_front_matter;
use crate::analysis::text::regex;

#[derive(Debug, Default)]
pub(crate) struct Outline {
    pub(crate) headings: Vec<Heading>,
    pub(crate) written_ids: Vec<WrittenId>,
}

#[derive(Debug)]
pub(crate) struct WrittenId {
    pub(crate) name: String,
    /// An offset on the id's line.
    pub(crate) at: usize,
    pub(crate) form: IdForm,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum IdForm {
    /// The `id` of an element, or the `name` of an `<a>`.
    Html,
    /// The `name` of another element, or an `id` in what may be a tag or a sample.
    DoubtfulHtml,
    /// `{#id}` anywhere but at the end of a heading. It needs a Markdown extension.
    Attribute,
    /// `(id)=`, which needs MyST.
    Label,
}

impl Outline {
    pub(crate) fn markdown(text: &str, dialect: MarkdownFlavour) -> Self {
        let body = after_front_matter(text);
        let source = CommonMark::of(body, dialect);
        let mut reader = OutlineReader::new(&source.text, dialect);
        let options = Options::ENABLE_FOOTNOTES | Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH;
        for (event, range) in Parser::new_ext(&source.text, options).into_offset_iter() {
            reader.event(event, range);
        }
        reader.close_heading();

        let mut outline = reader.outline;
        let of_headings = outline.headings.iter_mut().map(|heading| &mut heading.at);
        for at in of_headings.chain(outline.written_ids.iter_mut().map(|id| &mut id.at)) {
            *at = text.len() - body.len() + source.original(*at);
        }
        outline
    }

    /// Adds the ids in a part of `text` that is HTML.
    pub(in crate::analysis::language) fn add_html(&mut self, text: &str, block: Range<usize>) {
        let mut reader = OutlineReader::new(text, MarkdownFlavour::CommonMark);
        reader.html(block);
        self.written_ids.extend(reader.outline.written_ids);
    }
}

struct OutlineReader<'a> {
    text: &'a str,
    dialect: MarkdownFlavour,
    outline: Outline,
    /// The heading whose pieces are being read.
    open: Option<Heading>,
    /// The number of images that the present event is inside.
    images: usize,
    in_sample: bool,
    /// The latest stretch of prose, which the parser hands over in several events.
    run: Range<usize>,
}

impl<'a> OutlineReader<'a> {
    fn new(text: &'a str, dialect: MarkdownFlavour) -> Self {
        Self { text, dialect, outline: Outline::default(), open: None, images: 0, in_sample: false, run: 0..0 }
    }

    fn slice(&self, range: Range<usize>) -> &'a str {
        self.text.get(range).unwrap_or_default()
    }

    fn event(&mut self, event: Event<'_>, range: Range<usize>) {
        match event {
            Event::Text(_) if !self.in_sample => self.extend_run(range.clone()),
            Event::Start(Tag::Emphasis | Tag::Strong) | Event::End(TagEnd::Emphasis | TagEnd::Strong) => {}
            _ => self.finish_run(),
        }
        match event {
            Event::Start(Tag::Heading { level, .. }) => self.open_heading(level as usize, range),
            Event::End(TagEnd::Heading(_)) => self.close_heading(),
            Event::Start(Tag::CodeBlock(kind)) => {
                self.in_sample = true;
                // Python-Markdown has further blocks that indent their text, such as definitions and raw HTML.
                if kind == CodeBlockKind::Indented && self.dialect == MarkdownFlavour::PythonMarkdown {
                    self.add_doubtful_ids(range.clone());
                    self.add_attribute_ids(range);
                }
            }
            Event::End(TagEnd::CodeBlock) => self.in_sample = false,
            Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) if self.images == 0 => self.html(range),
            Event::Start(Tag::Image { .. }) => {
                self.push(Piece::Image(String::new()));
                self.images += 1;
            }
            Event::End(TagEnd::Image) => self.images = self.images.saturating_sub(1),
            Event::Text(text) | Event::Code(text) if self.images > 0 => {
                if let Some(Piece::Image(alt)) = self.open.as_mut().and_then(|heading| heading.pieces.last_mut()) {
                    alt.push_str(&text);
                }
            }
            Event::Text(text) => self.push_text(text.trim_start_matches(FILLER)),
            Event::Code(code) if self.open.is_some() => self.push(Piece::Code(code.into_string())),
            Event::FootnoteReference(_) => self.push(Piece::Footnote),
            Event::SoftBreak | Event::HardBreak => self.push_text("\n"),
            _ => {}
        }
    }

    fn open_heading(&mut self, level: usize, range: Range<usize>) {
        self.close_heading();
        // Where lines were rewritten, a rule below a tag or below a paragraph's later line only looks like an underline.
        let written = self.slice(range.clone());
        let is_below_tag = written.starts_with(FILLER) && written.lines().any(|line| line.trim_end().ends_with('>'));
        if self.dialect != MarkdownFlavour::CommonMark && (is_below_tag || written.lines().count() > 2) {
            return;
        }
        self.open = Some(Heading { at: range.start, level, is_html: false, pieces: Vec::new() });
    }

    fn close_heading(&mut self) {
        self.outline.headings.extend(self.open.take());
    }

    fn push(&mut self, piece: Piece) {
        if let Some(heading) = &mut self.open
            && self.images == 0
        {
            heading.pieces.push(piece);
        }
    }

    fn push_text(&mut self, text: &str) {
        if let Some(heading) = &mut self.open {
            heading.push_text(text);
        }
    }

    fn add_id(&mut self, name: &str, at: usize, form: IdForm) {
        self.outline.written_ids.push(WrittenId { name: name.to_owned(), at, form });
    }

    fn extend_run(&mut self, range: Range<usize>) {
        if self.run.is_empty() {
            self.run.start = range.start;
        }
        self.run.end = range.end;
    }

    fn finish_run(&mut self) {
        let run = std::mem::take(&mut self.run);
        let prose = self.slice(run.clone());
        if let Some(label) = prose.strip_prefix('(').and_then(|rest| rest.strip_suffix(")=")) {
            self.add_id(label, run.start, IdForm::Label);
        }
        if self.open.is_none() {
            self.add_attribute_ids(run.clone());
        }
        // CommonMark takes a tag for text if it has an attribute such as `icon={<Fire />}`.
        if self.dialect != MarkdownFlavour::CommonMark {
            self.add_doubtful_ids(run);
        }
    }

    fn add_attribute_ids(&mut self, range: Range<usize>) {
        let text = self.slice(range.clone());
        for (start, _) in text.match_indices('{') {
            let rest = text.get(start + 1..).unwrap_or_default();
            let attributes = rest.find(['{', '}', '\n']).and_then(|end| rest.get(..=end)?.strip_suffix('}'));
            // `{% tab id="a" %}` and `{{#name}}` belong to templates.
            let is_template = rest.starts_with('%') || text.get(..start).is_some_and(|before| before.ends_with('{'));
            if !is_template && let Some(id) = attributes.and_then(id_among_attributes) {
                self.add_id(id, range.start + start, IdForm::Attribute);
            }
        }
    }

    fn add_doubtful_ids(&mut self, range: Range<usize>) {
        let text = self.slice(range.clone());
        if !text.contains("id=") && !text.contains("name=") {
            return;
        }
        for found in regex!(r#"(?:^|[ \t])(?:id|name)=\{?["']([^"'\n]+)"#).captures_iter(text) {
            let (_, [id]) = found.extract();
            self.add_id(id, range.start + found.get_match().end() - 1, IdForm::DoubtfulHtml);
        }
    }

    fn html(&mut self, range: Range<usize>) {
        let html = self.slice(range.clone());
        if self.open.is_none() && !may_define(html) {
            return;
        }
        let mut emitter = DefaultEmitter::<usize>::new_with_span();
        emitter.naively_switch_states(true);
        for token in Tokenizer::new_with_emitter(html, emitter).flatten() {
            match token {
                Token::StartTag(tag) => self.start_tag(&tag, range.start + tag.span.start),
                Token::EndTag(tag) if heading_level(&tag.name).is_some() => self.close_heading(),
                Token::EndTag(_) => self.push(Piece::Tag(None)),
                Token::String(text) => self.push_text(&String::from_utf8_lossy(&text.value)),
                Token::Comment(text) => self.push(Piece::Comment(String::from_utf8_lossy(&text.value).into_owned())),
                _ => {}
            }
        }
    }

    fn start_tag(&mut self, tag: &StartTag<usize>, at: usize) {
        let attribute = |name: &[u8]| Some(String::from_utf8_lossy(&tag.attributes.get(name)?.value).into_owned());
        let mut own_id = None;
        for (id, is_anchor) in [(attribute(b"id"), true), (attribute(b"name"), tag.name.as_slice() == b"a")] {
            let Some(id) = id else { continue };
            // In JSX, `id={"setup"}` is a string too.
            let id = id.trim_matches(['{', '}', '"', '\'']);
            self.add_id(id, at, if is_anchor { IdForm::Html } else { IdForm::DoubtfulHtml });
            if is_anchor && own_id.is_none() {
                own_id = Some(id.to_owned());
            }
        }
        if let Some(level) = heading_level(&tag.name) {
            self.close_heading();
            self.open = Some(Heading { at, level, is_html: true, pieces: Vec::new() });
        }
        self.push(Piece::Tag(own_id));
    }
}

/// A quick test for an id, a name or a heading's tag. Most HTML in a page has none of them.
fn may_define(html: &str) -> bool {
    let has = |word: &[u8]| html.as_bytes().windows(word.len()).any(|window| window.eq_ignore_ascii_case(word));
    has(b"id") || has(b"name") || has(b"<h")
}

fn heading_level(element: &[u8]) -> Option<usize> {
    match element {
        [b'h', level @ b'1'..=b'6'] => Some(usize::from(level - b'0')),
        _ => None,
    }
}
