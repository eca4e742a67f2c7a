//! The one existing target that a misspelt reference was clearly meant to be.

use std::cmp::Reverse;

use super::explainer::Explainer;
use super::target::{Likeness, Query, Target};
use crate::analysis::language::Language;
use crate::analysis::locate::Placed;
use crate::analysis::model::lines::Head;
use crate::analysis::model::warning::Kind;
use crate::analysis::text::name::Name;
use crate::analysis::text::paths;

/// Only this many parts at the end of a name are checked for a typo.
const MAX_PARTS: usize = 3;

pub(super) struct Correction<'t, 'a> {
    pub(super) meant: &'t Target<'a>,
    /// The part of the name as it is written, and as it should be.
    pub(super) wrong: String,
    pub(super) right: String,
    /// The parts that follow it.
    pub(super) later: Vec<String>,
}

impl<'a> Explainer<'a> {
    pub(super) fn exists_as_written(&self, query: &Query<'_>) -> bool {
        query.names.iter().chain(&query.inherited).any(|name| {
            self.targets().named(name).into_iter().any(|target| {
                // A file of that name in another folder is not the one that a link leads to.
                let is_link = target.kind == Kind::File && query.leads_to.is_some();
                target.likeness(query, name) >= Some(if is_link { Likeness::Sure } else { Likeness::Likely })
            })
        })
    }

    pub(super) fn correction(&self, placed: &Placed<'_, Head>, query: &Query<'_>) -> Option<Correction<'_, 'a>> {
        let parts = || {
            let written = query.names.iter().map(|name| (name, MAX_PARTS));
            let names = written.chain(query.inherited.iter().map(|name| (name, 1)));
            names.flat_map(|(name, most)| (0..name.parts().len()).rev().take(most).map(move |it| (name, it)))
        };
        let words = || parts().filter_map(|(name, position)| Some((name, position, name.parts().get(position)?)));
        self.speller.prepare(self.targets(), words().map(|(.., word)| word.as_str()))?;
        if self.exists_as_written(query) {
            return None;
        }
        let mut found = Vec::new();
        for (written, position, wrong) in words() {
            for (slips, right) in self.speller.near(wrong) {
                // Case tells objects apart: `Opitons` is a typo for `Options`, but not for `options` or `OPTIONS`.
                let slips_with_case = strsim::osa_distance(wrong, &right);
                let changes_initial = right.starts_with(char::is_uppercase) != wrong.starts_with(char::is_uppercase);
                if written.is_object() && slips > 0 && (changes_initial || slips_with_case > slips + 1) {
                    continue;
                }
                let name = written.with_part(position, &right);
                for meant in self.targets().named(&name) {
                    // A file may be spelled rightly and lie in another folder.
                    let is_other = right != *wrong || meant.kind == Kind::File;
                    let is_spelled_so = meant.kind.is_object() || meant.name.parts().contains(&right);
                    let is_hidden = meant.is_private(&right) && !meant.is_private(wrong);
                    let rating =
                        (is_other && is_spelled_so && !is_hidden).then(|| self.rating(placed, query, meant, &name));
                    let Some(likeness) = rating.flatten() else { continue };
                    let shared_folders = if meant.kind == Kind::File { name.shared_tail(&meant.name) } else { 0 };
                    let later = name.parts().iter().skip(position + 1).cloned().collect();
                    let correction = Correction { meant, later, wrong: wrong.clone(), right: right.clone() };
                    let is_far = meant.kind == Kind::File && likeness < Likeness::Sure;
                    found.push((
                        (is_far, slips, slips_with_case, Reverse(likeness), Reverse(shared_folders)),
                        correction,
                    ));
                }
            }
        }
        let best = found.iter().map(|(rank, _)| *rank).min()?;
        let mut equals = found.into_iter().filter(|(rank, _)| *rank == best).map(|(_, correction)| correction);
        let first = equals.next()?;
        let is_same = |other: Correction<'_, '_>| match first.meant.kind {
            Kind::File => other.meant.path == first.meant.path,
            _ => other.right == first.right && other.wrong == first.wrong,
        };
        equals.all(is_same).then_some(first)
    }

    /// How surely the corrected name means this target, if it would reach it from the reference's place.
    fn rating(
        &self,
        placed: &Placed<'_, Head>,
        query: &Query<'_>,
        meant: &Target<'_>,
        name: &Name,
    ) -> Option<Likeness> {
        let likeness = meant.likeness(query, name)?;
        let is_reached = match (meant.kind, query.leads_to.as_deref()) {
            (Kind::File, Some(linked)) if is_in_other_format(placed, linked, meant.path) => {
                return Some(Likeness::Sure);
            }
            (Kind::File, Some(linked)) => return rating_of_file(query, linked, meant.path, name),
            _ if meant.is_published() && placed.entry.tool().entry_members.is_none() => false,
            // A label can point at a heading only if an extension of the tool allows it.
            (Kind::Anchor, _) if query.kind == Kind::Label => false,
            _ if query.kind == Kind::Anchor => likeness == Likeness::Sure || name.parts().len() == 1,
            (Kind::Object | Kind::Documented, _) if self.needs_entry(placed) => self.resolves(placed, name),
            (Kind::Object, _) => !meant.is_internal() && is_in_scope(placed, meant, name),
            _ => true,
        };
        (is_reached && likeness >= Likeness::Likely).then_some(likeness)
    }
}

/// `kiln.md` means `kiln.rst`, if the tool makes pages of both.
fn is_in_other_format(placed: &Placed<'_, Head>, linked: &str, meant: &str) -> bool {
    let is_page = |path| {
        Language::of(path).is_some_and(|language| language.is_page)
            && Language::is_read_with(placed.entry.tool().sources, path)
    };
    paths::without_extension(linked) == paths::without_extension(meant) && is_page(linked) && is_page(meant)
}

/// How surely a link means a file. The typo may be in the file's name or in a folder's name. Without a typo, a file in
/// another folder must have exactly the linked name.
fn rating_of_file(query: &Query<'_>, linked: &str, meant: &str, name: &Name) -> Option<Likeness> {
    let is_page = Language::of(meant).is_some_and(|language| language.is_page);
    let is_same_type = paths::extension(linked).map_or(is_page, |extension| paths::extension(meant) == Some(extension));
    if !is_same_type {
        return None;
    }
    let top = |path: &'_ str| path.split_once('/').map(|(top, _)| top.to_owned());
    // An index is known by its folder's name.
    let is_named = !name.is_index() || name.shared_tail(&Name::path(meant)) > 1;
    let is_nearby = [linked].into_iter().chain(query.path).any(|own| top(own) == top(meant));
    let is_in_misspelt_folder = name.parts().len() > 1 && Name::path(meant).ends_with(name);
    if paths::folder(linked) == paths::folder(meant) || is_in_misspelt_folder && !query.names.contains(name) {
        return Some(Likeness::Sure);
    }
    (query.names.contains(name) && is_named && is_nearby).then_some(Likeness::Likely)
}

/// Whether a comment in the reference's file can use this name for an object of the code.
fn is_in_scope(placed: &Placed<'_, Head>, meant: &Target<'_>, name: &Name) -> bool {
    let Some((spot, first)) = placed.spot.as_ref().zip(name.parts().first()) else { return true };
    // `kiln.cpp` belongs with `kiln.h`.
    let stem = |path| paths::without_extension(paths::file_name(path));
    let is_qualified = name.parts().len() > 1 || Name::object(spot.written()).parts().len() > 1;
    let is_seen = spot.source.language().is_none_or(|language| (language.sees)(spot.source.path, meant.path));
    let is_imported = || !spot.source.occurrences(first, true).is_empty();
    is_qualified || stem(spot.source.path) == stem(meant.path) || !meant.noun.is_member() && (is_seen || is_imported())
}
