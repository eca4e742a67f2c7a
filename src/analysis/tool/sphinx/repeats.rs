//! The ways in which one run reports a place more than once.

use std::collections::{HashMap, HashSet};

use crate::analysis::model::warning::{Kind, Warning};

/// A docstring's first line is reported again by each autosummary table that shows it. `from_tables` are the indices of
/// the warnings that tables raised.
pub(super) fn drop_from_tables(warnings: &mut Vec<Warning>, from_tables: &[usize]) {
    if from_tables.is_empty() {
        return;
    }
    let in_docstrings = warnings.iter().filter(|warning| warning.origin.owner.is_some());
    let in_docstrings: HashSet<_> = in_docstrings.map(|warning| warning.message.clone()).collect();
    let is_repeat = |position, warning: &Warning| {
        from_tables.binary_search(&position).is_ok() && in_docstrings.contains(&warning.message)
    };
    let mut positions = 0..;
    warnings.retain(|warning| !positions.next().is_some_and(|position| is_repeat(position, warning)));
}

/// Each of several processes that ran at once may have reported a place.
pub(super) fn drop_from_other_processes(warnings: &mut Vec<Warning>, processes: usize) {
    if processes > 1 {
        let mut printed = HashMap::new();
        warnings.retain(|warning| {
            let times = printed.entry((warning.origin.clone(), warning.message.clone()));
            *times.and_modify(|times| *times += 1).or_insert(0) % processes == 0
        });
    }
}

/// A missing `[#name]_` is reported by its name, and also as one automatic footnote too many.
pub(super) fn drop_nameless_footnotes(warnings: &mut Vec<Warning>) {
    let is = |warning: &Warning, kind| warning.reference.as_ref().is_some_and(|reference| reference.kind == kind);
    let named = warnings.iter().filter(|warning| is(warning, Kind::Anchor));
    let named: HashSet<_> = named.map(|warning| warning.origin.clone()).collect();
    if !named.is_empty() {
        warnings.retain(|warning| !(is(warning, Kind::Footnote) && named.contains(&warning.origin)));
    }
}
