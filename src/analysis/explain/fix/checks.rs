//! The checks that every fix must pass before it is offered.

use std::collections::HashMap;

use super::Fixer;
use crate::analysis::explain::catalogue::MAX_NAMESAKES;
use crate::analysis::language::route_of;
use crate::analysis::model::finding::Suggestion;
use crate::analysis::model::warning::Kind;
use crate::analysis::text::name::Name;
use crate::analysis::text::{paths, percent_decoded};

impl Fixer<'_, '_, '_> {
    pub(super) fn is_sound(&self, fix: &Suggestion) -> bool {
        !self.is_called_broken(&fix.target)
            && !self.is_missing_from_inventory(&fix.target)
            && !self.leads_nowhere(fix)
            && !self.lacks_its_anchor(fix)
    }

    /// Whether the same run reports the proposed target as broken too. A warning in another file counts only if the
    /// target means the same thing there.
    fn is_called_broken(&self, target: &str) -> bool {
        let (reporter, mut by_run) = (self.placed.entry.reporter, self.explainer.broken.borrow_mut());
        let warnings = &reporter.run.warnings;
        let broken = by_run.entry(reporter.id).or_insert_with(|| {
            let mut broken: HashMap<_, Vec<_>> = HashMap::new();
            for (position, reference) in
                warnings.iter().enumerate().filter_map(|(at, it)| Some((at, it.reference.as_ref()?)))
            {
                broken.entry(reference.target.as_str().to_lowercase()).or_default().push(position);
            }
            broken
        });
        let kind = self.query.kind;
        let is_global = match kind {
            Kind::Label | Kind::Term | Kind::Citation | Kind::Equation | Kind::Documented => true,
            Kind::Object => Name::object(target).parts().len() > 1,
            _ => false,
        };
        let namesakes = broken.get(&target.to_lowercase()).into_iter().flatten().take(MAX_NAMESAKES);
        namesakes.filter_map(|&position| warnings.get(position)).any(|warning| {
            let is_same = warning
                .reference
                .as_ref()
                .is_some_and(|it| it.kind == kind && (kind == Kind::Label || it.target == target));
            let file = warning.origin.file.as_deref().zip(self.placed.entry.file.as_deref());
            is_same
                && (is_global
                    || file.is_some_and(|(other, own)| paths::ends_with(other, own) || paths::ends_with(own, other)))
        })
    }

    /// Whether the fixed link names no file from its page's folder, although the old link did. That happens when a file
    /// is renamed among the original pages and not in a translation's folder.
    fn leads_nowhere(&self, fix: &Suggestion) -> bool {
        let (base, head) = (self.explainer.trees.base, self.explainer.trees.head);
        let from_page = |link: &str| paths::destination(self.placed.path?, link);
        let led_to_file =
            self.placed.spot.as_ref().and_then(|spot| from_page(spot.written())).is_some_and(|file| base.has(&file));
        let new = fix.replacement.as_deref().and_then(from_page);
        head.is_whole() && led_to_file && new.is_some_and(|file| !head.has(&file))
    }

    /// Whether the fixed link leads to a Markdown page that does not have the link's `#fragment`.
    fn lacks_its_anchor(&self, fix: &Suggestion) -> bool {
        let Some((link, path)) = fix.replacement.as_deref().zip(self.placed.path) else { return false };
        let fragment = link.split_once('#').map(|(_, fragment)| fragment).or_else(|| self.fragment());
        let page = paths::destination(path, link).filter(|page| route_of(page).is_some());
        let page = page.and_then(|page| self.explainer.trees.head.source(&page)).filter(|page| !page.is_fragment());
        page.zip(fragment.filter(|fragment| !fragment.is_empty())).is_some_and(|(page, fragment)| {
            // API entries and included files add ids that the page's own text does not show.
            let has_more = page.mentions().iter().any(|it| matches!(it.kind, Kind::Documented | Kind::File));
            let ids = self.explainer.ids_of(self.placed, page);
            let is_id = ids.is_some_and(|page| page.ids.iter().any(|id| id.name == percent_decoded(fragment)));
            !has_more && !is_id && page.definitions_under(&Name::path(fragment).key()).is_empty()
        })
    }

    /// Whether the inventory lists labels and lacks this one. Fixes for API objects are checked in `objects` instead.
    fn is_missing_from_inventory(&self, target: &str) -> bool {
        let (explainer, name) = (self.explainer, Name::path(target));
        let has_labels = || explainer.inventory.iter().any(|&(_, role)| role == "std:label");
        let is_listed =
            || explainer.targets().listed_as(&name).iter().any(|it| it.is_published() && it.name.ends_with(&name));
        self.query.kind == Kind::Label
            && self.placed.entry.tool().entry_members.is_some()
            && has_labels()
            && !is_listed()
    }
}
