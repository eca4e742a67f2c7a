//! A fault together with its file, and the finding that it becomes.

use super::fault::{Fault, Lack};
use crate::analysis::explain::Explainer;
use crate::analysis::language::written::label_key;
use crate::analysis::links::finding_at;
use crate::analysis::model::finding::{Finding, Suggestion};
use crate::analysis::model::lines::{Head, Line};
use crate::analysis::model::warning::{Origin, Warning};
use crate::analysis::repo::Tree;
use crate::analysis::repo::pairing::Occurrence;
use crate::analysis::text::paths;

pub(super) struct PlacedFault<'a> {
    pub(super) place: Occurrence<'a>,
    pub(super) fault: Fault,
}

impl<'a> PlacedFault<'a> {
    /// Editing the words or the address of markup that was broken before does not break it.
    pub(super) fn is_same_as(&self, old: &Self) -> bool {
        match (self.fault.lack, old.fault.lack) {
            (Lack::Markup, Lack::Markup) | (Lack::Role, Lack::Role) => self.fault.message == old.fault.message,
            _ => label_key(self.place.text()) == label_key(old.place.text()),
        }
    }

    /// Whether the fault counts, even if it never was a link.
    pub(super) fn is_certain(&self, head: &Tree<'_, Head>) -> bool {
        let source = self.place.source;
        let is_written = |offset| head.is_touched(source.path, Line::new(source.line_of(offset)));
        match self.fault.lack {
            Lack::Underscore(target) => is_written(self.place.span.start) && is_written(target),
            Lack::LikelyDefinition => is_written(self.place.span.start),
            Lack::FormerDefinition => false,
            _ => true,
        }
    }

    pub(super) fn can_be_replaced(&self) -> bool {
        !self.place.text().contains('\n') && self.place.source.excerpt(&self.place.span).is_some()
    }

    pub(super) fn finding<V>(&self) -> Finding<V> {
        finding_at(self.place.source, &self.place.span, self.fault.noun(), self.fault.message.clone())
    }

    pub(super) fn explained(&self, explainer: &Explainer<'a>) -> Finding<Head> {
        let (source, span) = (self.place.source, self.place.span.clone());
        if let Lack::Included(tool, kind) = self.fault.lack {
            let warning = Warning::broken(kind, self.place.text(), Origin::at(source.path, ""), "");
            let (cause, suggestion) = explainer.unlogged(tool, &warning, source, span);
            // A page cannot include itself.
            let suggestion = suggestion.filter(|fix| !paths::ends_with(source.path, &fix.target));
            return Finding { cause, suggestion, ..self.finding() };
        }
        let suggestion = self
            .fault
            .fix
            .clone()
            .map(|fix| Suggestion { replacement: self.can_be_replaced().then(|| fix.clone()), target: fix });
        Finding { suggestion, ..self.finding() }
    }
}
