//! The addresses that are worth a request to a service, because the change puts them in question.

use super::destination::{Answer, Destination, MAIN_SITE};
use super::history::{History, Past};
use super::inputs::LinkEvidence;
use super::sides::with_sides;
use crate::analysis::model::address::{Address, Missing};
use crate::analysis::site::location::is_other_version;

#[derive(Debug, Default)]
pub(crate) struct Questions {
    /// For a server that has the head's site. The most doubtful address comes first.
    pub(crate) for_preview: Vec<Address>,
    /// For the newest commit of the base branch: the files and headings of new URLs that lead nowhere in the head.
    pub(crate) for_base_tip: Vec<Address>,
}

pub(crate) fn questions(evidence: &LinkEvidence<'_>) -> Questions {
    with_sides(evidence, |sides| {
        let (old, new) = sides.collect();
        let history = History::new(sides.change, &old.links, &new.links);
        let (mut for_preview, mut for_base_tip) = (Vec::new(), Vec::new());
        for (position, link) in new.links.iter().enumerate() {
            let Some(written) = &link.written else { continue };
            let works = link.answer == Answer::Works;
            match (&link.destination, history.past(position)) {
                (Destination::File(address), Past::Written(_)) if written.is_full_url() && link.answer.is_dead() => {
                    for_base_tip.push(address.clone());
                }
                // What the change removed comes first, then what it wrote and the sources do not show, then the rest.
                (Destination::Site(MAIN_SITE, address), Past::Worked(_)) => for_preview.push((0, address.clone())),
                (Destination::Site(MAIN_SITE, address), Past::Written(_)) if works || !is_other_version(address) => {
                    for_preview.push((if works { 2 } else { 1 }, address.clone()));
                }
                // Old versions of a generator check no anchors in the links that they rewrite.
                (Destination::Source(MAIN_SITE, _), Past::Written(_))
                    if link.answer.missing() == Some(Missing::Anchor) =>
                {
                    let published = sides.change.head.answerer.published(&link.destination);
                    for_preview.extend(published.as_ref().and_then(Destination::address).map(|it| (1, it.clone())));
                }
                _ => {}
            }
        }
        for_preview.sort();
        for_base_tip.sort();
        for_base_tip.dedup();
        Questions { for_preview: for_preview.into_iter().map(|(_, address)| address).collect(), for_base_tip }
    })
}
