//! One file's text, with indexes that keep every lookup independent of its size.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;
use std::sync::OnceLock;

use super::snapshot::Content;
use crate::analysis::language::layout::{self, Table};
use crate::analysis::language::written::{Markup, ScannedMarkup};
use crate::analysis::language::{Definition, Language, Mention, Noun, offset_in};
use crate::analysis::model::warning::Kind;
use crate::analysis::text::name::Name;
use crate::analysis::text::{is_word, words};

pub(crate) struct SourceFile<'a> {
    pub(crate) path: &'a str,
    text: Cow<'a, str>,
    /// Where only the hunks of a patch are known: the file's number for each line of the text.
    numbers: Option<Vec<u32>>,
    line_starts: OnceLock<Vec<usize>>,
    blank_lines: OnceLock<Vec<usize>>,
    markup: OnceLock<Option<ScannedMarkup>>,
    /// Stands in for `markup` where the text is the snapshot's.
    shared_markup: Option<&'a OnceLock<Option<ScannedMarkup>>>,
    mentions: OnceLock<Vec<Mention>>,
    mentions_by_key: OnceLock<HashMap<String, Vec<(Name, Mention)>>>,
    definitions: OnceLock<Vec<Definition>>,
    definitions_by_key: OnceLock<HashMap<String, Vec<(Name, usize)>>>,
    tables: OnceLock<Vec<Table>>,
    words: OnceLock<HashMap<String, Vec<usize>>>,
}

impl<'a> SourceFile<'a> {
    pub(crate) fn whole(path: &'a str, text: Cow<'a, str>) -> Self {
        Self {
            path,
            text,
            numbers: None,
            line_starts: OnceLock::new(),
            blank_lines: OnceLock::new(),
            markup: OnceLock::new(),
            shared_markup: None,
            mentions: OnceLock::new(),
            mentions_by_key: OnceLock::new(),
            definitions: OnceLock::new(),
            definitions_by_key: OnceLock::new(),
            tables: OnceLock::new(),
            words: OnceLock::new(),
        }
    }

    pub(super) fn unchanged(path: &'a str, content: &'a Content) -> Self {
        Self { shared_markup: Some(&content.markup), ..Self::whole(path, content.text.as_str().into()) }
    }

    pub(super) fn fragment(path: &'a str, text: String, numbers: Vec<u32>) -> Self {
        Self { numbers: Some(numbers), ..Self::whole(path, text.into()) }
    }

    pub(crate) fn is_fragment(&self) -> bool {
        self.numbers.is_some()
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    pub(crate) fn slice(&self, range: Range<usize>) -> &str {
        self.text.get(range).unwrap_or_default()
    }

    pub(crate) fn language(&self) -> Option<&'static Language> {
        Language::of(self.path)
    }

    pub(crate) fn is_data(&self) -> bool {
        self.language().is_some_and(|language| language.is_data)
    }

    pub(crate) fn is_code(&self) -> bool {
        self.language().is_some_and(|language| language.is_code)
    }

    pub(crate) fn module(&self) -> Option<String> {
        (self.language()?.module)(self.path)
    }

    pub(crate) fn line_of(&self, offset: usize) -> u32 {
        let position = self.position_of(offset);
        match &self.numbers {
            Some(numbers) => numbers.get(position).or(numbers.last()).copied().unwrap_or(1),
            None => u32::try_from(position + 1).unwrap_or(u32::MAX),
        }
    }

    /// The bytes of a line, with its ending.
    pub(crate) fn line(&self, number: u32) -> Option<Range<usize>> {
        let position = match &self.numbers {
            Some(numbers) => numbers.binary_search(&number).ok()?,
            None => (number as usize).checked_sub(1)?,
        };
        self.line_at_position(position)
    }

    /// The bytes of the line that holds an offset, with its ending.
    pub(crate) fn line_around(&self, offset: usize) -> Range<usize> {
        self.line_at_position(self.position_of(offset)).unwrap_or(offset..offset)
    }

    /// The table with aligned columns that holds an offset.
    pub(super) fn table_around(&self, offset: usize) -> Option<&Table> {
        let may_lack_borders = self.is_fragment() && self.path.ends_with(".rst");
        let tables = self.tables.get_or_init(|| layout::tables(&self.text, may_lack_borders));
        tables.get(tables.partition_point(|table| table.span.end <= offset)).filter(|it| it.span.contains(&offset))
    }

    /// The start of the next blank line.
    pub(crate) fn paragraph_end(&self, offset: usize) -> usize {
        let blank_lines = self.blank_lines.get_or_init(|| {
            let blank = self.text.split_inclusive('\n').filter(|line| line.trim().is_empty());
            blank.map(|line| offset_in(&self.text, line)).collect()
        });
        blank_lines.get(blank_lines.partition_point(|&start| start <= offset)).copied().unwrap_or(self.text.len())
    }

    /// `None` unless the file's name shows it to be Markdown or reST.
    pub(crate) fn markup(&self) -> Option<&ScannedMarkup> {
        let markup = self.shared_markup.unwrap_or(&self.markup);
        markup.get_or_init(|| Some(ScannedMarkup::of(self.path, &self.text, Markup::of(self.path)?))).as_ref()
    }

    /// The labels that the file defines, in lower case, as a reference compares them.
    pub(crate) fn labels(&self) -> impl Iterator<Item = String> {
        self.definitions().iter().filter(|it| it.noun == Noun::Label).map(|label| label.name.to_lowercase())
    }

    /// In the order of the text.
    pub(crate) fn mentions(&self) -> &[Mention] {
        self.mentions.get_or_init(|| {
            let mut mentions = self.language().map(|language| (language.mentions)(&self.text)).unwrap_or_default();
            mentions.retain(|mention| !self.slice(mention.span.clone()).is_empty());
            mentions.sort_by_key(|mention| mention.span.start);
            mentions
        })
    }

    pub(crate) fn mention_around(&self, offset: usize) -> Option<&Mention> {
        let mentions = self.mentions();
        let started = mentions.get(..mentions.partition_point(|mention| mention.span.start <= offset))?;
        started.last().filter(|mention| mention.span.contains(&offset))
    }

    /// By [`Name::key`]. A link to a place in a page also counts as one to the page.
    pub(crate) fn mentions_under(&self, key: &str) -> &[(Name, Mention)] {
        let index = self.mentions_by_key.get_or_init(|| {
            let mut index: HashMap<_, Vec<_>> = HashMap::new();
            for mention in self.mentions() {
                let written = self.slice(mention.span.clone());
                let page = written.split_once(['#', '?']).map(|(page, _)| page).filter(|page| !page.is_empty());
                let page_kind = if mention.kind.is_object() { mention.kind } else { Kind::File };
                for (text, kind) in [(written, mention.kind)].into_iter().chain(page.map(|page| (page, page_kind))) {
                    let span = mention.span.start..mention.span.start + text.len();
                    for name in kind.names(text) {
                        index.entry(name.key()).or_default().push((name, Mention { span: span.clone(), kind }));
                    }
                }
            }
            index
        });
        index.get(key).map_or(&[], Vec::as_slice)
    }

    /// In the order of the text.
    pub(crate) fn definitions(&self) -> &[Definition] {
        self.definitions.get_or_init(|| {
            let mut found = self.language().map(|language| (language.definitions)(&self.text)).unwrap_or_default();
            found.extend(crate::analysis::language::regions(&self.text));
            found.sort_by_key(|definition| definition.at);
            found
        })
    }

    /// By [`Name::key`], each with its position in [`Self::definitions`].
    pub(crate) fn definitions_under(&self, key: &str) -> &[(Name, usize)] {
        let index = self.definitions_by_key.get_or_init(|| {
            let mut index: HashMap<_, Vec<_>> = HashMap::new();
            for (position, definition) in self.definitions().iter().enumerate() {
                let name = definition.kind.name(&definition.name);
                index.entry(name.key()).or_default().push((name, position));
            }
            index
        });
        index.get(key).map_or(&[], Vec::as_slice)
    }

    /// The definitions up to an offset, the nearest first.
    pub(crate) fn definitions_before(&self, offset: usize) -> impl Iterator<Item = &Definition> {
        let definitions = self.definitions();
        let count = definitions.partition_point(|definition| definition.at <= offset);
        definitions.get(..count).unwrap_or_default().iter().rev()
    }

    pub(crate) fn definitions_after(&self, offset: usize) -> &[Definition] {
        let definitions = self.definitions();
        definitions.get(definitions.partition_point(|definition| definition.at <= offset)..).unwrap_or_default()
    }

    /// The directive that says which module the short names at an offset start from.
    pub(crate) fn current_module(&self, offset: usize) -> Option<&Definition> {
        /// No real page has more definitions.
        const MAX_DEFINITIONS: usize = 5000;
        self.definitions_before(offset)
            .take(MAX_DEFINITIONS)
            .find(|it| matches!(it.noun, Noun::CurrentModule | Noun::ModuleEntry))
    }

    /// The API entry in whose indented text an offset lies.
    pub(crate) fn entry_around(&self, offset: usize) -> Option<&Definition> {
        let is_indented = self.slice(self.line_around(offset)).starts_with([' ', '\t']);
        self.definitions_before(offset).next().filter(|it| is_indented && it.noun == Noun::Entry)
    }

    pub(crate) fn is_in_signature(&self, offset: usize) -> bool {
        self.signature_around(offset).is_some()
    }

    /// The object in whose signature the word at an offset stands, other than as the name that it defines.
    pub(crate) fn signature_around(&self, offset: usize) -> Option<&Definition> {
        let mut near = self.definitions_before(offset).next().into_iter().chain(self.definitions_after(offset).first());
        near.find(|near| near.signature.contains(&offset) && near.at != offset)
    }

    /// Whether an object's declaration or documentation keeps it out of the docs.
    pub(crate) fn is_internal(&self, object: &Definition) -> bool {
        let (front, docs) = (self.slice(self.line_around(object.at).start..object.at), self.slice(object.docs.clone()));
        self.language().is_some_and(|language| {
            (language.is_internal)(object.noun, front.trim_start())
                || language.hiding_tags.iter().any(|tag| docs.contains(tag))
        })
    }

    /// The variable in whose value an offset lies, as `Kiln` does in `Oven = Kiln`.
    pub(crate) fn alias_around(&self, offset: usize) -> Option<&Definition> {
        let variable = self.definitions_before(offset).next().filter(|it| it.noun == Noun::Variable)?;
        let is_in_value = (variable.signature.end..self.paragraph_end(variable.at)).contains(&offset);
        (is_in_value && !variable.docs.contains(&offset)).then_some(variable)
    }

    /// Wherever `needle` stands in the text as whole words.
    pub(crate) fn occurrences(&self, needle: &str, case_matters: bool) -> Vec<Range<usize>> {
        let index = self.words.get_or_init(|| {
            let mut index: HashMap<_, Vec<_>> = HashMap::new();
            for word in words(&self.text) {
                index.entry(word.to_lowercase()).or_default().push(offset_in(&self.text, word));
            }
            index
        });
        let uses = |word: &str| index.get(&word.to_lowercase()).map_or(&[][..], Vec::as_slice);
        let Some(rarest) = words(needle).min_by_key(|word| uses(word).len()) else { return Vec::new() };
        let starts = uses(rarest).iter().filter_map(|at| at.checked_sub(offset_in(needle, rarest)));
        let is_match = |span: &Range<usize>| {
            let found = self.slice(span.clone());
            let is_same = found == needle || !case_matters && found.eq_ignore_ascii_case(needle);
            let goes_on = needle.ends_with(is_word) && self.slice(span.end..self.text.len()).starts_with(is_word);
            let began_before = needle.starts_with(is_word) && self.slice(0..span.start).ends_with(is_word);
            is_same && !goes_on && !began_before
        };
        starts.map(|start| start..start + needle.len()).filter(is_match).collect()
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts
            .get_or_init(|| self.text.split_inclusive('\n').map(|line| offset_in(&self.text, line)).collect())
    }

    fn position_of(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start <= offset).saturating_sub(1)
    }

    fn line_at_position(&self, position: usize) -> Option<Range<usize>> {
        let starts = self.line_starts();
        Some(*starts.get(position)?..starts.get(position + 1).copied().unwrap_or(self.text.len()))
    }
}
