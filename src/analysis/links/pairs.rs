//! Which link of the base each link of the head was.

use std::collections::{HashMap, HashSet};

use super::change::Change;
use super::destination::Destination;
use super::link::Link;
use super::mass_edits::MassEdits;
use crate::analysis::repo::pairing::{self, Occurrence};

pub(super) struct Pairs<'c, 'a> {
    change: Change<'c, 'a>,
    old: &'c [Link<'a>],
    new: &'c [Link<'a>],
    /// For each link of the head, the position of its old self. And the same for each link of the base.
    pub(super) old_selves: Vec<Option<usize>>,
    pub(super) new_selves: Vec<Option<usize>>,
    pub(super) mass_edits: MassEdits<'a>,
}

impl<'c, 'a> Pairs<'c, 'a> {
    pub(super) fn new(change: Change<'c, 'a>, old: &'c [Link<'a>], new: &'c [Link<'a>]) -> Self {
        let (old_selves, new_selves) = (vec![None; new.len()], vec![None; old.len()]);
        let mut pairs = Self { change, old, new, old_selves, new_selves, mass_edits: MassEdits::default() };
        pairs.pair_by_place();
        pairs.pair_by_destination();
        let paired = old.iter().zip(&pairs.new_selves);
        pairs.mass_edits = MassEdits::of(paired.filter_map(|(link, at)| Some((link.text(), new[(*at)?].text()))));
        pairs.pair_by_mass_edit();
        pairs
    }

    fn pair(&mut self, old: usize, new: usize) {
        (self.new_selves[old], self.old_selves[new]) = (Some(new), Some(old));
    }

    fn pair_by_place(&mut self) {
        let (base, head) = (self.change.base.answerer.tree, self.change.head.answerer.tree);
        // In a file that the change leaves alone, a link can only pair with a link of the same file.
        let old_holders: HashSet<_> = self.old.iter().filter_map(Link::holder).collect();
        let may_pair = |path: &str| old_holders.contains(path) || head.change(path).is_some();
        let placed = |links: &'c [Link<'a>]| -> (Vec<usize>, Vec<&Occurrence<'a>>) {
            // Without a patch, the base's sources are not known, and a place in them says nothing about its site.
            let known = links.iter().enumerate().filter(|(_, link)| head.patch().is_some() || link.rendered.is_none());
            let places = known.filter_map(|(position, link)| Some((position, link.place.as_ref()?)));
            places.filter(|(_, place)| may_pair(place.source.path)).unzip()
        };
        let (old_positions, old_places) = placed(self.old);
        let (new_positions, new_places) = placed(self.new);
        for (new, partner) in new_positions.into_iter().zip(pairing::partners((base, &old_places), (head, &new_places)))
        {
            if let Some(partner) = partner {
                self.pair(old_positions[partner], new);
            }
        }
    }

    /// An author who rewrites a whole file may spell a link anew, as `../a.md` for `a.md`.
    fn pair_by_destination(&mut self) {
        let (base, head) = (self.change.base.answerer.tree, self.change.head.answerer.tree);
        let mut unpaired: HashMap<_, Vec<usize>> = HashMap::new();
        for (position, link) in self.old.iter().enumerate().filter(|(at, _)| self.new_selves[*at].is_none()) {
            if let Some(holder) = link.holder().filter(|holder| base.change(holder).is_some()) {
                unpaired.entry((base.successor(holder), &link.destination)).or_default().push(position);
            }
        }
        for (position, link) in self.new.iter().enumerate() {
            if self.old_selves[position].is_none()
                && link.destination != Destination::Empty
                && link.is_touched(head)
                && let Some(old) = unpaired.get_mut(&(link.holder(), &link.destination)).and_then(Vec::pop)
            {
                self.pair(old, position);
            }
        }
    }

    /// A URL that fills its line has no words beside it by which its old self could be found.
    fn pair_by_mass_edit(&mut self) {
        /// Each of these links is compared with each on the other side.
        const MAX_LINKS: usize = 200;
        let dead_and_unpaired = |links: &[Link<'a>], selves: &[Option<usize>]| -> Vec<usize> {
            (0..links.len()).filter(|&at| selves[at].is_none() && links[at].answer.is_dead()).take(MAX_LINKS).collect()
        };
        let mut candidates = dead_and_unpaired(self.old, &self.new_selves);
        for position in dead_and_unpaired(self.new, &self.old_selves) {
            let link = &self.new[position];
            let is_old_self = |&at: &usize| {
                self.old[at].holder() == link.holder() && self.mass_edits.include(self.old[at].text(), link.text())
            };
            if let Some(found) = candidates.iter().position(is_old_self) {
                self.pair(candidates.remove(found), position);
            }
        }
    }
}
