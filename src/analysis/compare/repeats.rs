//! Recognises further reports of an old broken reference. A docstring is reported again for each new subclass, for
//! example.

use std::collections::HashSet;

use super::candidate::{Candidate, member};

/// Marks the unpaired places that only repeat a paired place. A place whose own reference was found is never a repeat.
pub(super) fn mark<'a>(base: &mut [Candidate<'a>], head: &mut [Candidate<'a>]) {
    let paired = head.iter().filter(|it| it.is_paired);
    let reports: HashSet<_> = paired.filter_map(|it| Some((it.key, it.owner?, it.named_file))).collect();
    let owners: HashSet<_> = reports.iter().map(|&(key, owner, _)| (key, owner)).collect();
    let members: HashSet<_> = owners.iter().map(|&(key, owner)| (key, member(owner))).collect();
    for it in head.iter_mut().chain(base).filter(|it| !it.is_paired && !it.is_markup) {
        let Some(owner) = it.owner else { continue };
        // `Oven.heat` is not in the sources, and `Kiln.heat` has the same broken reference.
        let is_inherited = it.lacks_owner && members.contains(&(it.key, member(owner)));
        // A second page shows `Kiln.heat`, whose text the change leaves alone or has no other use of the target.
        let has_no_place_left = it.is_in_known_file && (it.written.is_none() || !it.is_touched);
        let is_shown_elsewhere = !it.is_touched && !reports.contains(&(it.key, owner, it.named_file));
        it.is_repeat |= is_inherited || owners.contains(&(it.key, owner)) && (has_no_place_left || is_shown_elsewhere);
    }
}
