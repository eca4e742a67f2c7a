//! The steps of the search for a reference's place, from the surest to the weakest.
//!
//! Every entry goes through one step before any goes on to the next. So a guess never takes the use that another
//! warning points at.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::annotations::is_annotation;
use super::claims::{self, ANYWHERE, Claims, Form, is_object};
use super::owner::{Owner, Owners};
use super::placed::{Placed, Spot};
use super::reach::Reach;
use crate::analysis::choice::only;
use crate::analysis::language::Language;
use crate::analysis::model::warning::Kind;
use crate::analysis::normalize::{Entry, Key};
use crate::analysis::repo::{Holders, Revision, SourceFile, Tree};
use crate::analysis::text::name::NameFit;
use crate::analysis::text::paths;

const EXACT: Form = Form::Markup(NameFit::Whole);
/// The author wrote `Kiln.fire` for `shop.Kiln.fire`, or `wiring.md` for `guide/wiring`.
const SHORTENED: Form = Form::Markup(NameFit::Tail);
/// The author wrote `{partials}/wiring.adoc` for `/docs/parts/wiring.adoc`.
const LOOSE: Form = Form::Markup(NameFit::LastPart);

enum Found<'a> {
    /// No other entry had the spot.
    Free(Spot<'a>),
    /// An earlier entry has claimed the spot, and this one is about the same reference.
    Repeat(Spot<'a>),
}

type SearchStep<'a, V> = fn(&mut Search<'a, V>, &Placed<'a, V>) -> Option<Found<'a>>;

pub(super) struct Search<'a, V> {
    tree: &'a Tree<'a, V>,
    claims: Claims<'a, V>,
    owners: Owners<'a>,
    reach: Reach<'a, V>,
    /// The files that each file includes, directly or not.
    included: HashMap<&'a str, Vec<&'a SourceFile<'a>>>,
    /// The files that hold the words of the targets that the first steps did not find.
    holders: Holders<'a>,
    /// The result of [`touched_placeholders`], once it is needed.
    placeholders: Option<Vec<(Kind, Spot<'a>)>>,
    /// The targets that have been placed in a template.
    templated: HashSet<&'a Key<'a>>,
}

impl<'a, V: Revision> Search<'a, V> {
    pub(super) fn everywhere(all: &mut [Placed<'a, V>], tree: &'a Tree<'a, V>) {
        let mut search = Self::new(tree, Owners::find(all.iter().map(|placed| placed.entry), tree));
        all.iter_mut().for_each(|placed| search.owners.place(placed, tree));
        let near: [SearchStep<'a, V>; 8] = [
            |search, placed| search.where_told(placed, EXACT),
            |search, placed| search.where_told(placed, LOOSE),
            Self::at_column,
            |search, placed| search.in_owner(placed, SHORTENED, |owner| vec![owner.docs()]),
            Self::in_rest_of_owner,
            Self::in_named_file,
            Self::in_included_file,
            Self::in_paragraph,
        ];
        search.run(all, &near);
        let sought = || all.iter().filter(|placed| placed.is_sought() && search.owners.of(placed.entry).is_empty());
        let tools: HashSet<_> = sought().map(|placed| placed.entry.tool().sources).collect();
        let is_source = |path: &&str| tools.iter().any(|extensions| Language::is_read_with(extensions, path));
        if tree.is_whole() {
            let names = sought().flat_map(|placed| claims::names(placed.entry));
            search.holders = tree.holders(tree.all_paths().filter(is_source), names);
        }
        search.run(all, &[Self::in_any_file, Self::reported_twice, Self::as_plain_text, Self::in_template]);
    }

    pub(super) fn in_changed_lines(all: &mut [Placed<'a, V>], tree: &'a Tree<'a, V>) {
        let mut search = Self::new(tree, Owners::default());
        for (entry, spot) in all.iter().filter_map(|placed| Some((placed.entry, placed.spot.as_ref()?))) {
            search.claims.claim(entry, spot);
        }
        let names = all.iter().filter(|placed| placed.is_sought()).flat_map(|placed| claims::names(placed.entry));
        search.holders = tree.holders(tree.changed_paths(), names);
        search.run(all, &[Self::in_changed_file]);
    }

    fn new(tree: &'a Tree<'a, V>, owners: Owners<'a>) -> Self {
        let (included, holders, templated) = Default::default();
        Self {
            tree,
            claims: Claims::new(tree),
            owners,
            reach: Reach::new(tree),
            included,
            holders,
            placeholders: None,
            templated,
        }
    }

    fn run(&mut self, all: &mut [Placed<'a, V>], steps: &[SearchStep<'a, V>]) {
        for step in steps {
            for placed in all.iter_mut().filter(|placed| placed.is_sought()) {
                let Some(found) = step(self, placed) else { continue };
                placed.is_repeat = matches!(found, Found::Repeat(_));
                let (Found::Free(spot) | Found::Repeat(spot)) = found;
                placed.move_to(spot);
            }
        }
    }

    /// Searches from the printed line or column to the end of the paragraph.
    fn where_told(&mut self, placed: &Placed<'a, V>, form: Form) -> Option<Found<'a>> {
        let Some((source, paragraph)) = self.paragraph(placed) else {
            return self.in_owner(placed, form, |owner| vec![owner.paragraph(placed.entry)]);
        };
        let range = column(placed, source, &paragraph).unwrap_or(paragraph);
        self.claims.first(placed.entry, source, form, range).map(Found::Free)
    }

    /// Takes the reference at the printed column, however it is spelled, since a column is precise.
    fn at_column(&mut self, placed: &Placed<'a, V>) -> Option<Found<'a>> {
        let (source, paragraph) = self.paragraph(placed)?;
        let rest = column(placed, source, &paragraph)?;
        let link = source.mention_around(rest.start).filter(|mention| mention.span.start == rest.start);
        let link = link.map(|mention| Spot { source, span: mention.span.clone(), is_markup: true });
        let found = link.filter(|link| self.claims.claim(placed.entry, link));
        let found = found.or_else(|| self.claims.first(placed.entry, source, Form::Plain, rest));
        found.or_else(|| self.claims.first(placed.entry, source, LOOSE, paragraph)).map(Found::Free)
    }

    /// Searches when the owner's documentation has no unclaimed use. The reference is then in a signature, or is
    /// reported twice.
    fn in_rest_of_owner(&mut self, placed: &Placed<'a, V>) -> Option<Found<'a>> {
        let entry = placed.entry;
        let owner = *self.owners.of(entry).first()?;
        let may_be_in_signature = owner.may_be_in_signature(entry);
        let is_new_in_signature =
            self.claims.peek(entry, owner.source, Form::TouchedPlain, owner.signature()).is_some();
        // Two pages that show one object report its documentation twice.
        let claimed =
            self.claims.peek(entry, owner.source, if may_be_in_signature { EXACT } else { SHORTENED }, owner.docs());
        if let Some(spot) = claimed
            && !(may_be_in_signature && is_new_in_signature)
        {
            return Some(Found::Repeat(spot));
        }
        let own_text = |owner: &Owner<'a>| vec![if may_be_in_signature { owner.signature() } else { owner.docs() }];
        // A class also shows the documentation and the signature of its constructor.
        self.in_owner(placed, EXACT, Owner::docs_of_aliases)
            .or_else(|| self.in_owner(placed, Form::Plain, own_text))
            .or_else(|| self.in_owner(placed, SHORTENED, |owner| owner.members().map(|it| it.docs.clone()).collect()))
            .or_else(|| {
                self.in_owner(placed, Form::Plain, |owner| owner.members().map(|it| it.signature.clone()).collect())
            })
    }

    fn in_named_file(&mut self, placed: &Placed<'a, V>) -> Option<Found<'a>> {
        let (entry, source) = (placed.entry, self.named_file(placed)?);
        if source.is_fragment() {
            return self.on_touched_line(entry, source);
        }
        self.claims.nearest(entry, source, SHORTENED, printed_offset(placed, source)).map(Found::Free)
    }

    /// A tool may name the page, where the reference is in a table or a snippet that the page reads.
    fn in_included_file(&mut self, placed: &Placed<'a, V>) -> Option<Found<'a>> {
        let page = self.named_file(placed)?;
        let included = self.included.entry(page.path).or_insert_with(|| self.tree.included_by(page));
        included.iter().find_map(|source| self.claims.first(placed.entry, source, SHORTENED, ANYWHERE)).map(Found::Free)
    }

    /// Searches when the paragraph has no unclaimed use. The reference then has a form that the scanner does not know,
    /// or is reported twice.
    fn in_paragraph(&mut self, placed: &Placed<'a, V>) -> Option<Found<'a>> {
        let (entry, (source, paragraph)) = (placed.entry, self.paragraph(placed)?);
        let claimed =
            self.claims.peek(entry, source, if is_object(entry) { EXACT } else { SHORTENED }, paragraph.clone());
        let form = if claimed.is_some() { Form::TouchedPlain } else { Form::Plain };
        self.claims.first(entry, source, form, paragraph).map(Found::Free).or(claimed.map(Found::Repeat))
    }

    /// Searches all files. The tool may name no file, a generated file, or a page whose menu or translation holds the
    /// reference.
    fn in_any_file(&mut self, placed: &Placed<'a, V>) -> Option<Found<'a>> {
        let entry = Some(placed.entry).filter(|entry| !is_annotation(entry))?;
        let named = self.named_file(placed);
        let is_in_named = named.is_some_and(|named| self.claims.peek(entry, named, SHORTENED, ANYWHERE).is_some());
        // `#usage` and `close` mean something else in each page or class, so a use elsewhere may well be sound.
        let is_short_object = is_object(entry) && claims::names(entry).iter().all(|name| name.parts().len() == 1);
        let is_local = entry.key.kind == Some(Kind::Anchor) || is_short_object && placed.printed.is_some();
        let is_data_only = is_in_named || is_local && named.is_some();
        let mut sources = self.sources_of_tool(entry);
        sources.sort_by_key(|source| source.is_data());
        sources.into_iter().filter(|source| source.is_data() || !is_data_only).find_map(|source| {
            let form = if source.is_data() || is_object(entry) && named.is_some() { EXACT } else { SHORTENED };
            self.claims.first(entry, source, form, ANYWHERE).map(Found::Free)
        })
    }

    /// Recognises a second report of a claimed use: two stages of a tool report one link, or two pages show one shared
    /// text. Two warnings that name no file always count as two places.
    fn reported_twice(&mut self, placed: &Placed<'a, V>) -> Option<Found<'a>> {
        let entry = placed.entry;
        entry.file.as_ref()?;
        let named = self.named_file(placed);
        if let Some(spot) = named.and_then(|named| self.claims.peek(entry, named, SHORTENED, ANYWHERE)) {
            // Each use of a Markdown link's definition is reported, and the definition is the one place.
            let unlisted = || self.claims.first(entry, spot.source, Form::TouchedPlain, ANYWHERE);
            return placed.printed.is_none().then(unlisted).map(|found| found.map_or(Found::Repeat(spot), Found::Free));
        }
        self.sources_of_tool(entry).into_iter().find_map(|source| {
            let spot = self.claims.peek(entry, source, SHORTENED, ANYWHERE)?;
            let first = self.claims.claimant(entry.key.tool, &spot).filter(|first| first.key == entry.key)?;
            let is_shared = first.warning.origin.owner.is_some() || first.file.as_deref() != Some(source.path);
            is_shared.then_some(Found::Repeat(spot))
        })
    }

    /// Searches when the named file has no reference to the target. Any use counts that cannot be an ordinary word of
    /// the prose.
    fn as_plain_text(&mut self, placed: &Placed<'a, V>) -> Option<Found<'a>> {
        let (entry, source) = (placed.entry, self.named_file(placed).filter(|source| !source.is_fragment())?);
        if self.claims.peek(entry, source, SHORTENED, ANYWHERE).is_some() {
            return None;
        }
        let offset = printed_offset(placed, source);
        let found = self.claims.nearest(entry, source, Form::Plain, offset);
        let found = found.filter(|spot| !spot.written().chars().all(char::is_lowercase));
        found.or_else(|| self.claims.nearest(entry, source, LOOSE, offset)).map(Found::Free)
    }

    /// Places the reference in a template, such as ``:mod:`{{ module }}` ``, which every page made from that template
    /// repeats.
    fn in_template(&mut self, placed: &Placed<'a, V>) -> Option<Found<'a>> {
        let entry = placed.entry;
        entry.file.as_deref().filter(|file| self.tree.is_whole() && !self.tree.has(file))?;
        let placeholders = self.placeholders.get_or_insert_with(|| touched_placeholders(self.tree));
        let (_, spot) = only(placeholders.iter().filter(|(kind, _)| entry.key.kind == Some(*kind)))?;
        Some(if self.templated.insert(&entry.key) { Found::Free(spot.clone()) } else { Found::Repeat(spot.clone()) })
    }

    fn in_changed_file(&mut self, placed: &Placed<'a, V>) -> Option<Found<'a>> {
        let (entry, path) = (placed.entry, placed.path);
        // With all sources at hand, every signature that could hold an annotation has been tried.
        if is_annotation(entry) && self.tree.is_whole() {
            return None;
        }
        let is_named = |source: &SourceFile<'_>| path.is_some_and(|path| paths::ends_with(source.path, path));
        // A reference in an owner's documentation is in the owner's file.
        let may_be_elsewhere = path.is_none() || entry.warning.origin.owner.is_none();
        let mut sources = self.holders.of(&claims::names(entry));
        sources.retain(|it| is_named(it) || may_be_elsewhere && Language::is_read_with(entry.tool().sources, it.path));
        sources.retain(|it| is_named(it) || self.reach.includes(entry, it));
        sources.sort_by_key(|source| !is_named(source));
        sources.into_iter().find_map(|source| self.on_touched_line(entry, source))
    }

    fn on_touched_line(&mut self, entry: &'a Entry<'a>, source: &'a SourceFile<'a>) -> Option<Found<'a>> {
        let forms = [Form::TouchedMarkup, Form::TouchedPlain];
        forms.into_iter().find_map(|form| self.claims.first(entry, source, form, ANYWHERE)).map(Found::Free)
    }

    fn in_owner(
        &mut self,
        placed: &Placed<'a, V>,
        form: Form,
        ranges: impl Fn(&Owner<'a>) -> Vec<Range<usize>>,
    ) -> Option<Found<'a>> {
        let mut owners = self.owners.of(placed.entry).iter();
        let found = owners.find_map(|owner| {
            ranges(owner).into_iter().find_map(|range| self.claims.first(placed.entry, owner.source, form, range))
        });
        found.map(Found::Free)
    }

    /// The file that the tool names. `None` once the owner is found, since the reference is then in the owner's
    /// documentation.
    fn named_file(&self, placed: &Placed<'a, V>) -> Option<&'a SourceFile<'a>> {
        if !self.owners.of(placed.entry).is_empty() {
            return None;
        }
        self.tree.source(placed.path?)
    }

    fn paragraph(&self, placed: &Placed<'a, V>) -> Option<(&'a SourceFile<'a>, Range<usize>)> {
        let source = self.named_file(placed)?;
        let start = source.line(placed.printed?.get())?.start;
        Some((source, start..source.paragraph_end(start)))
    }

    fn sources_of_tool(&self, entry: &'a Entry<'a>) -> Vec<&'a SourceFile<'a>> {
        let mut sources = self.holders.of(&claims::names(entry));
        sources.retain(|it| Language::is_read_with(entry.tool().sources, it.path) && self.owners.of(entry).is_empty());
        sources.retain(|source| self.reach.includes(entry, source));
        sources
    }
}

/// The bytes from the printed column to the end of its line.
fn column<V>(placed: &Placed<'_, V>, source: &SourceFile<'_>, paragraph: &Range<usize>) -> Option<Range<usize>> {
    let (column, line) = (placed.entry.warning.origin.column? as usize, source.line_around(paragraph.start));
    let offset = source.slice(line.clone()).char_indices().nth(column.saturating_sub(1));
    Some(line.start + offset.map_or(0, |(offset, _)| offset)..line.end)
}

fn printed_offset<V: Revision>(placed: &Placed<'_, V>, source: &SourceFile<'_>) -> usize {
    placed.printed.map_or(0, |line| source.line(line.get()).map_or(source.text().len(), |line| line.start))
}

/// The references whose target a template fills in, on lines that the change wrote or removed.
fn touched_placeholders<'a, V: Revision>(tree: &'a Tree<'a, V>) -> Vec<(Kind, Spot<'a>)> {
    let templates = tree.changed_paths().filter_map(|path| tree.source(path)).filter(|it| it.text().contains("{{"));
    let spots = templates.flat_map(|source| {
        source.mentions().iter().map(move |it| (it.kind, Spot { source, span: it.span.clone(), is_markup: false }))
    });
    spots.filter(|(_, spot)| spot.written().contains("{{") && spot.is_touched(tree)).collect()
}
