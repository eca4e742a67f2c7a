//! The fix for a broken reference. None is offered unless the head is known to resolve it from that place.

mod checks;
mod links;
mod objects;

use super::explainer::Explainer;
use super::removal::Removal;
use super::respell;
use super::target::{Query, is_same_page};
use crate::analysis::language::{Noun, faulty_markup};
use crate::analysis::locate::Placed;
use crate::analysis::model::finding::Suggestion;
use crate::analysis::model::lines::Head;
use crate::analysis::model::warning::Kind;
use crate::analysis::text::name::Name;
use crate::analysis::text::paths;

/// The search for one reference's fix.
struct Fixer<'f, 'a, 'p> {
    explainer: &'f Explainer<'a>,
    placed: &'f Placed<'p, Head>,
    query: Query<'p>,
}

impl Explainer<'_> {
    pub(crate) fn suggestion(&self, placed: &Placed<'_, Head>) -> Option<Suggestion> {
        if placed.entry.key.kind == Some(Kind::Markup) {
            let fixed = faulty_markup::with_meant_role(&placed.entry.key.text, placed.spot.as_ref()?.written())?;
            return Some(Suggestion { replacement: (!fixed.contains('\n')).then(|| fixed.clone()), target: fixed });
        }
        let fixer = Fixer { explainer: self, placed, query: self.query(placed)? };
        let fix = match self.removal(placed, &fixer.query) {
            Some(removal) => fixer.after_removal(removal),
            None => fixer.by_hint().or_else(|| fixer.by_search()),
        };
        fix.filter(|fix| fixer.is_sound(fix))
    }
}

impl<'a> Fixer<'_, 'a, '_> {
    /// The fix that points the reference at the new name or place of a removed target.
    fn after_removal(&self, removal: &Removal<'a>) -> Option<Suggestion> {
        let (gone, successor) = (&removal.gone, self.explainer.removals().successor(removal));
        match (gone.kind, gone.noun) {
            (Kind::Documented, _) if self.query.kind == Kind::Anchor => self.to_anchor(gone.path, successor?),
            (Kind::Object | Kind::Documented, _) => self.to_new_object(removal),
            (_, Noun::Route) => self.to_file_instead_of_route(gone.path),
            (_, Noun::Slug) if successor.is_none() => self.to_file_instead_of_route(gone.path),
            (Kind::File, _) => self.to_new_page(gone.path, successor.map(|file| file.path)),
            _ if self.explainer.changes_page(gone, successor?) => self.to_anchor(gone.path, successor?),
            _ => self
                .edit(|text| respell::label(text, &gone.text, &self.explainer.spelled_for(self.placed, successor?)?)),
        }
    }

    fn by_hint(&self) -> Option<Suggestion> {
        let hint = self.placed.entry.warning.hint.as_deref()?;
        self.edit(|text| (Some(text) == self.placed.entry.target()).then(|| hint.to_owned()))
    }

    /// The fix for a reference whose target the change did not remove. Either the link's own page has moved, or the
    /// name is mistyped or too short.
    fn by_search(&self) -> Option<Suggestion> {
        let Self { explainer, placed, query } = self;
        let head = explainer.trees.head;
        // A name in code is checked by its compiler or its tests, so it is no typo.
        let is_code = query.kind.is_object() && placed.spot.as_ref().is_none_or(|spot| !spot.is_markup);
        // If the tool looked for a file that exists, it was told to leave that file out.
        if is_code || head.has(&placed.entry.key.text) || !head.is_whole() && explainer.inventory.is_empty() {
            return None;
        }
        if let Some((linked, led_to)) = query.leads_to.as_deref().zip(query.led_to.as_deref()) {
            let mut files = explainer.targets().listed_as(&Name::path(led_to)).iter();
            if let Some(file) = files.find(|file| file.kind == Kind::File && is_same_page(led_to, file.path)) {
                return self.to_file(linked, file.path);
            }
        }
        if let Some(whole) = self.whole_name() {
            return self.to_object(&whole);
        }
        self.with_package()
            .or_else(|| self.by_spelling())
            .or_else(|| self.to_heading_on_other_page())
            .or_else(|| self.to_object(&self.in_other_module()?))
    }

    fn by_spelling(&self) -> Option<Suggestion> {
        let Self { explainer, placed, query } = self;
        let correction = explainer.correction(placed, query)?;
        match (correction.meant.noun, &query.leads_to) {
            (Noun::File, Some(linked)) => self.to_file(linked, correction.meant.path),
            (Noun::Heading, _) if correction.right == correction.meant.text => self.edit(|text| {
                respell::label(text, &correction.wrong, &explainer.spelled_for(placed, correction.meant)?)
            }),
            _ => self.edit(|text| respell::part(text, &correction.wrong, &correction.right, &correction.later)),
        }
    }

    /// Applies the same edit to the target as the tool printed it and to the text that the author wrote.
    fn edit(&self, respell: impl Fn(&str) -> Option<String>) -> Option<Suggestion> {
        let changed = |text: &str| respell(text).filter(|respelled| respelled != text);
        let spot =
            self.placed.spot.as_ref().filter(|spot| spot.is_markup || !spot.source.is_in_signature(spot.span.start));
        let replacement = spot.map(|spot| spot.written()).filter(|written| !written.contains('\n')).and_then(changed);
        // An absolute spelling holds the build's folder or base URL, which nobody writes.
        let is_whole_link = replacement.is_some() && spot.is_some_and(|spot| spot.is_markup);
        let printed = self.placed.entry.target().filter(|target| !is_whole_link || !paths::is_absolute(target));
        let target = printed.and_then(changed).or_else(|| replacement.clone())?;
        Some(Suggestion { target, replacement })
    }
}
