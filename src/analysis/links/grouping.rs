//! Makes one finding of the links in many pages that no source shows, such as those of a theme's footer.

use std::hash::Hash;

use foldhash::HashMap;

use super::link::Link;

/// The links that make one finding.
pub(super) struct Group<K> {
    /// The position of the link that stands for them all.
    pub(super) position: usize,
    /// What the links have in common besides their address.
    pub(super) kind: K,
    pub(super) pages: usize,
}

/// A link with a place is a group of its own. Other links of one kind are a group if they share their target.
/// They are also a group if they share their spelling, unless `lost_target` says that each target has its own cause.
pub(super) fn groups<K: Clone + Eq + Hash>(
    links: &[Link<'_>],
    members: impl Iterator<Item = (usize, K)>,
    lost_target: impl Fn(usize) -> bool,
) -> Vec<Group<K>> {
    let mut groups: Vec<Group<K>> = Vec::new();
    let (mut by_target, mut by_spelling) = (HashMap::default(), HashMap::default());
    for (position, kind) in members {
        let link = &links[position];
        let mut group = groups.len();
        if link.place.is_none() {
            let spelling = (kind.clone(), link.text());
            let with_same_spelling = if lost_target(position) { None } else { by_spelling.get(&spelling).copied() };
            group = *by_target.entry((kind.clone(), &link.destination)).or_insert(with_same_spelling.unwrap_or(group));
            by_spelling.insert(spelling, group);
        }
        let pages = link.rendered.as_ref().map_or(0, |rendered| rendered.positions.len());
        match groups.get_mut(group) {
            Some(group) => group.pages += pages,
            None => groups.push(Group { position, kind, pages }),
        }
    }
    groups
}
