//! The uses of a target in a file, and which warning has claimed each. No use is claimed twice.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use super::placed::Spot;
use crate::analysis::model::warning::Kind;
use crate::analysis::normalize::{Entry, Key};
use crate::analysis::repo::{Revision, SourceFile, Tree};
use crate::analysis::text::name::{Name, NameFit};
use crate::analysis::text::paths;

pub(super) const ANYWHERE: Range<usize> = 0..usize::MAX;

/// Which uses a search accepts.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Form {
    /// The uses that are written as references, and whose spelling fits the tool's this well or better.
    Markup(NameFit),
    /// The target's words in any other text.
    Plain,
    /// The uses that `Markup(Fit::Tail)` accepts, on lines that the change wrote or removed.
    TouchedMarkup,
    /// Plain uses on such lines. An object's name counts only in a signature, since code also imports and calls it.
    TouchedPlain,
}

/// The start of each span by its end, so that a range also finds a span that begins before it.
type Spans = BTreeMap<usize, usize>;

pub(super) struct Claims<'a, V> {
    tree: &'a Tree<'a, V>,
    /// The key is the tool, the file and the start of the use.
    claimed: HashMap<(&'a str, &'a str, usize), &'a Entry<'a>>,
    uses: HashMap<(&'a str, &'a Key<'a>, Option<&'a str>, Form), Uses>,
}

/// The uses in one form of one target in one file, by how well they fit.
struct Uses {
    all: BTreeMap<NameFit, Spans>,
    /// The unclaimed uses. A use that a warning about another target has claimed is removed only when a search meets
    /// it.
    free: BTreeMap<NameFit, Spans>,
}

impl<'a, V: Revision> Claims<'a, V> {
    pub(super) fn new(tree: &'a Tree<'a, V>) -> Self {
        Self { tree, claimed: HashMap::new(), uses: HashMap::new() }
    }

    /// Returns whether the spot was free.
    pub(super) fn claim(&mut self, entry: &'a Entry<'a>, spot: &Spot<'a>) -> bool {
        let place = (entry.key.tool, spot.source.path, spot.span.start);
        !self.claimed.contains_key(&place) && self.claimed.insert(place, entry).is_none()
    }

    /// Claims the first of the best-fitting free uses in a range.
    pub(super) fn first(
        &mut self,
        entry: &'a Entry<'a>,
        source: &'a SourceFile<'a>,
        form: Form,
        range: Range<usize>,
    ) -> Option<Spot<'a>> {
        self.claim_by(entry, source, form, |spans| first_within(spans, &range))
    }

    /// Claims the best-fitting free use that is nearest to an offset.
    pub(super) fn nearest(
        &mut self,
        entry: &'a Entry<'a>,
        source: &'a SourceFile<'a>,
        form: Form,
        offset: usize,
    ) -> Option<Spot<'a>> {
        self.claim_by(entry, source, form, |spans| {
            let after = first_within(spans, &(offset..usize::MAX));
            let before = spans.range(..=offset).next_back().map(|(&end, &start)| start..end);
            after.into_iter().chain(before).min_by_key(|span| span.start.abs_diff(offset))
        })
    }

    /// The first of the best-fitting uses in a range, free or not.
    pub(super) fn peek(
        &mut self,
        entry: &'a Entry<'a>,
        source: &'a SourceFile<'a>,
        form: Form,
        range: Range<usize>,
    ) -> Option<Spot<'a>> {
        let span = self.uses(entry, source, form).all.values().find_map(|spans| first_within(spans, &range))?;
        Some(Spot { source, span, is_markup: form.is_markup() })
    }

    pub(super) fn claimant(&self, tool: &'a str, spot: &Spot<'a>) -> Option<&'a Entry<'a>> {
        self.claimed.get(&(tool, spot.source.path, spot.span.start)).copied()
    }

    fn claim_by(
        &mut self,
        entry: &'a Entry<'a>,
        source: &'a SourceFile<'a>,
        form: Form,
        choose: impl Fn(&Spans) -> Option<Range<usize>>,
    ) -> Option<Spot<'a>> {
        loop {
            let mut free = self.uses(entry, source, form).free.values_mut();
            let span = free.find_map(|spans| choose(spans).inspect(|span| _ = spans.remove(&span.end)))?;
            let spot = Spot { source, span, is_markup: form.is_markup() };
            if self.claim(entry, &spot) {
                return Some(spot);
            }
        }
    }

    fn uses(&mut self, entry: &'a Entry<'a>, source: &'a SourceFile<'a>, form: Form) -> &mut Uses {
        let tree = self.tree;
        self.uses.entry((source.path, &entry.key, entry.target(), form)).or_insert_with(|| {
            let is_touched =
                |span: &Range<usize>| Spot { source, span: span.clone(), is_markup: false }.is_touched(tree);
            let can_be_reported =
                |span: &Range<usize>| !is_object(entry) || source.is_fragment() || source.is_in_signature(span.start);
            let mut all: BTreeMap<NameFit, Spans> = BTreeMap::new();
            for (fit, span) in if form.is_markup() { markup(entry, source, tree) } else { plain(entry, source) } {
                let is_wanted = match form {
                    Form::Markup(worst) => fit <= worst,
                    Form::Plain => true,
                    Form::TouchedMarkup => fit <= NameFit::Tail && is_touched(&span),
                    Form::TouchedPlain => is_touched(&span) && can_be_reported(&span),
                };
                if is_wanted {
                    all.entry(fit).or_default().insert(span.end, span.start);
                }
            }
            Uses { free: all.clone(), all }
        })
    }
}

impl Form {
    fn is_markup(self) -> bool {
        matches!(self, Self::Markup(_) | Self::TouchedMarkup)
    }
}

pub(super) fn is_object(entry: &Entry<'_>) -> bool {
    entry.key.kind.is_some_and(Kind::is_object)
}

/// The ways in which an author may have spelled an entry's target.
pub(super) fn names(entry: &Entry<'_>) -> Vec<Name> {
    let (kind, target) = (entry.key.kind.unwrap_or(Kind::Any), entry.target().unwrap_or_default());
    let mut texts = vec![target, &entry.key.text];
    // `\input{cooling}` is reported as `cooling.tex`.
    texts.extend((kind == Kind::File).then(|| paths::without_extension(target)));
    texts.dedup();
    texts.into_iter().flat_map(|text| kind.names(text)).collect()
}

fn markup<V: Revision>(entry: &Entry<'_>, source: &SourceFile<'_>, tree: &Tree<'_, V>) -> Vec<(NameFit, Range<usize>)> {
    /// The search stops after this many other names with the same last part, since it would otherwise be quadratic.
    const MAX_NAMESAKES: usize = 2000;
    let kind = entry.key.kind.unwrap_or(Kind::Any);
    // In `docs/index.md`, the link `brakes.md` looks like the broken `weekly/brakes`, and may lead to another file.
    let leads_elsewhere = |link: &str, name: &Name| {
        if !matches!(kind, Kind::File | Kind::Page) {
            return false;
        }
        let file = paths::destination(source.path, link);
        file.is_some_and(|file| tree.has(&file) && (entry.key.text != file && !Name::path(&file).ends_with(name)))
    };
    let mut found = Vec::new();
    for name in names(entry) {
        let mut namesakes = 0;
        for (spelling, mention) in source.mentions_under(&name.key()).iter().filter(|(_, it)| kind.admits(it.kind)) {
            let (written, rest) =
                (source.slice(mention.span.clone()), source.slice(mention.span.end..source.text().len()));
            let fit = match name.fit(spelling) {
                Some(_) if Some(written) == entry.target() && !rest.starts_with('#') => Some(NameFit::Verbatim),
                Some(NameFit::LastPart) if name.is_object() => None,
                Some(NameFit::Tail | NameFit::LastPart) if leads_elsewhere(written, &name) => None,
                fit => fit,
            };
            found.extend(fit.map(|fit| (fit, mention.span.clone())));
            namesakes += usize::from(fit.is_none_or(|fit| fit == NameFit::LastPart));
            if namesakes > MAX_NAMESAKES {
                break;
            }
        }
    }
    found
}

fn plain(entry: &Entry<'_>, source: &SourceFile<'_>) -> Vec<(NameFit, Range<usize>)> {
    let (target, names) = (entry.target().unwrap_or_default(), names(entry));
    // Code names a type by whatever it was imported as, so only an object's last part is looked for.
    let whole: &[&str] = if is_object(entry) { &[] } else { &[target, paths::file_name(target)] };
    let mut found = whole
        .iter()
        .copied()
        .chain(names.iter().map(Name::last))
        .map(|text| source.occurrences(text, is_object(entry)));
    let spans = found.find(|spans| !spans.is_empty()).unwrap_or_default().into_iter();
    let fit = |span: &Range<usize>| match source.mention_around(span.start) {
        Some(mention) if !is_reference(entry, mention.kind) => Some(NameFit::Whole),
        // A name inside an expression, as in ``:cpp:expr:`2 < width` ``, is likelier than the same word in prose.
        Some(mention) => {
            (is_object(entry) && is_expression(source.slice(mention.span.clone()))).then_some(NameFit::Verbatim)
        }
        None => Some(NameFit::Whole),
    };
    spans.filter_map(|span| Some((fit(&span)?, span))).collect()
}

fn is_expression(text: &str) -> bool {
    text.contains([' ', '<', '*', '&', '+', '[', '('])
}

/// Whether a mention of this kind is one that [`markup`] has judged.
fn is_reference(entry: &Entry<'_>, mention: Kind) -> bool {
    entry.key.kind.is_some_and(|kind| kind.admits(mention))
}

fn first_within(spans: &Spans, range: &Range<usize>) -> Option<Range<usize>> {
    let (&end, &start) = spans.range(range.start.saturating_add(1)..).next()?;
    (start < range.end).then_some(start..end)
}
