//! Finds the cause of a broken reference: the removed definition or file that the reference pointed at.

use super::explainer::Explainer;
use super::removal::Removal;
use super::target::{Likeness, Query, Target};
use crate::analysis::language::Noun;
use crate::analysis::locate::Placed;
use crate::analysis::model::finding::Cause;
use crate::analysis::model::lines::{Head, Line};
use crate::analysis::model::warning::Kind;
use crate::analysis::text::name::Name;

impl<'a> Explainer<'a> {
    pub(crate) fn cause(&self, placed: &Placed<'_, Head>) -> Option<Cause> {
        let query = self.query(placed)?;
        let Some(removal) = self.removal(placed, &query) else {
            let module = self.lost_module(placed, &query)?;
            return Some(cause(&module, module.text.clone(), None));
        };
        let (gone, successor) = (&removal.gone, self.removals().successor(removal));
        // The two names show what changed: the module of a moved object, the parameters of an overload.
        let name = |target: &Target<'_>| {
            let is_moved = successor.is_some_and(|successor| successor.text == gone.text);
            let name = if is_moved {
                target.qualified()
            } else {
                self.spelled_for(placed, target).unwrap_or_else(|| target.text.clone())
            };
            let has_new_parameters = successor.is_some_and(|it| it.parameters() != gone.parameters());
            match target.parameters() {
                Some(parameters) if has_new_parameters => format!("{name}({parameters})"),
                _ => name,
            }
        };
        let new_name = successor.map(|successor| match self.changes_page(gone, successor) {
            true => format!("{}#{}", successor.path, name(successor)),
            false => name(successor),
        });
        Some(cause(gone, name(gone), new_name.filter(|new| *new != name(gone))))
    }

    /// The removal that broke a reference. If the target's class or file went with it, that is the deeper cause.
    pub(super) fn removal(&self, placed: &Placed<'_, Head>, query: &Query<'_>) -> Option<&Removal<'a>> {
        let best = |names: &[Name], is_candidate: &dyn Fn(&Target<'_>) -> bool| {
            self.likeliest_removal(placed, query, names, is_candidate)
        };
        let has_parents = matches!(query.kind, Kind::Object | Kind::Documented | Kind::Anchor | Kind::Any);
        let nested_names: &[Name] = if has_parents { &query.names } else { &[] };
        let parents = || nested_names.iter().flat_map(Name::parents);
        let whole_file = |path: Option<&str>| {
            parents().find_map(|parent| {
                let is_likely = |gone: &Target<'_>| gone.likeness(query, &parent) >= Some(Likeness::Likely);
                let is_file =
                    |gone: &Target<'_>| gone.definition.is_none() && path.is_none_or(|path| path == gone.path);
                best(std::slice::from_ref(&parent), &|gone| is_file(gone) && is_likely(gone))
            })
        };
        // The API entry of a class also documents the class's members, so removing that entry breaks references to
        // them.
        let entry_of_class = || {
            if query.kind != Kind::Object {
                return None;
            }
            let class = query.as_object()?.parents().next()?;
            best(&[class], &|gone| gone.kind == Kind::Documented).filter(|it| !self.removals().is_added_again(&it.gone))
        };
        let Some(found) = best(&query.names, &|_| true) else {
            return best(&query.inherited, &|_| true).or_else(|| whole_file(None)).or_else(entry_of_class);
        };
        let went_with_it = |gone: &Target<'_>| {
            gone.path == found.gone.path && gone.kind == found.gone.kind && gone.noun != Noun::ModuleEntry
        };
        let outermost = if found.gone.kind.is_object() {
            parents().filter_map(|it| best(&[it], &went_with_it)).last()
        } else {
            None
        };
        let deeper = outermost.or_else(|| whole_file(Some(found.gone.path)));
        // A function that moved out of a deleted module is better explained by where it went.
        let has_successor = |removal| self.removals().successor(removal).is_some();
        Some(deeper.filter(|deeper| has_successor(deeper) || !has_successor(found)).unwrap_or(found))
    }

    /// The removal that one of the names most likely means.
    pub(super) fn likeliest_removal(
        &self,
        placed: &Placed<'_, Head>,
        query: &Query<'_>,
        names: &[Name],
        is_candidate: &dyn Fn(&Target<'_>) -> bool,
    ) -> Option<&Removal<'a>> {
        // A reference that the change wrote may be broken for any reason, so its cause needs a closer match. An
        // untouched reference can only have been broken by the change.
        let enough = if placed.is_touched(self.trees.head) { Likeness::Likely } else { Likeness::Namesake };
        let rated = names.iter().flat_map(|name| {
            let candidates = self.removals().catalogue.named(name).into_iter().filter(|it| is_candidate(&it.gone));
            candidates.filter_map(move |removal| Some((removal.gone.likeness(query, name)?, removal)))
        });
        let owner = placed.entry.warning.origin.owner.as_deref().map(Name::object);
        let preference = |&(likeness, Removal { gone, .. }): &(Likeness, &Removal<'_>)| {
            // As a cause, a function is preferred to its API entry, and a label to a heading of the same name.
            let is_primary = !matches!(gone.kind, Kind::Documented | Kind::Anchor) || gone.kind == query.kind;
            let is_the_overload = placed.entry.target().is_some_and(|target| gone.takes_parameters_of(target));
            // A short name is more likely a member of the class whose docstring holds it than a member of another
            // class.
            let class = gone.name.parents().next().zip(owner.as_ref());
            let is_of_owner = class.is_some_and(|(class, owner)| owner.parts().iter().any(|it| it == class.last()));
            (likeness >= Likeness::Likely, is_primary, likeness, is_of_owner, is_the_overload, gone.has_docs())
        };
        rated.filter(|(likeness, _)| *likeness >= enough).max_by_key(preference).map(|(_, removal)| removal)
    }

    /// The `.. currentmodule::` or the like that a short name started from, if the change took that line out.
    pub(super) fn lost_module(&self, placed: &Placed<'_, Head>, query: &Query<'_>) -> Option<Target<'a>> {
        let (name, change) = (query.as_object()?, self.trees.head.change(placed.path?)?);
        let old = self.trees.base.source(change.old_path.as_deref()?)?;
        let module = Target::defined(old, old.current_module(old.line(change.backward(placed.line?.get())?)?.start)?);
        let is_lost = self.trees.base.is_touched(old.path, Line::new(module.line()?));
        let whole = module.name.followed_by(name.parts());
        (is_lost && self.documented_names(placed, &whole).contains(&whole)).then_some(module)
    }

    /// Whether an anchor's successor is on another page than the one that its own page became.
    pub(super) fn changes_page(&self, gone: &Target<'_>, successor: &Target<'_>) -> bool {
        let is_other_page = self.trees.patch.is_some_and(|patch| patch.renamed(gone.path) != successor.path);
        gone.kind == Kind::Anchor && is_other_page
    }
}

fn cause(gone: &Target<'_>, name: String, renamed_to: Option<String>) -> Cause {
    Cause { path: gone.path.to_owned(), line: gone.line().map(Line::new), noun: gone.noun.word(), name, renamed_to }
}
