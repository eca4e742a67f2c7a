//! Lists the broken links of one commit, with no base to compare with.

use super::compare::join_log;
use super::destination::Destination;
use super::doubts::Doubts;
use super::explain::Corrector;
use super::grouping::groups;
use super::inputs::LinkEvidence;
use super::judge::is_surely_broken;
use super::link::{Link, Logged};
use super::message::describe;
use super::sides::with_sides;
use crate::analysis::model::finding::Finding;
use crate::analysis::model::lines::Head;
use crate::analysis::site::location::is_other_version;
use crate::analysis::site::repository::RepositoryUrls;

pub(crate) struct LinkScan {
    /// The links that are certainly broken, together with the log's findings that still stand.
    pub(crate) findings: Vec<Finding<Head>>,
    /// A note that says why the built site could not be checked.
    pub(crate) site_fault: Option<String>,
}

pub(crate) fn scan(evidence: &LinkEvidence<'_>, logged: Vec<Finding<Head>>) -> LinkScan {
    with_sides(evidence, |sides| {
        let (head, mut collection) = (sides.change.head, sides.collect_head());
        let mut logged = join_log(head, &mut collection, logged, &evidence.head_runs);
        let links = &*collection.links;
        let (doubts, corrector) = (Doubts::new(&head.answerer, links), Corrector::new(head, links));
        let corrected = |position: usize, pages| {
            let mut finding = describe(&links[position], pages);
            corrector.correct(&mut finding, position);
            finding
        };

        let mut broken = Vec::new();
        for (position, link) in links.iter().enumerate().filter(|(_, link)| link.answer.missing().is_some()) {
            if let Some(Logged::OnThisSide(at)) = link.logged {
                if let Some(finding) = &mut logged[at] {
                    corrector.complete(finding, corrected(position, 1), link);
                }
            } else if is_surely_broken(link) && !may_work(link, &doubts, head.urls) {
                broken.push((position, ()));
            }
        }
        let own = groups(links, broken.into_iter(), |_| false).into_iter().map(|it| corrected(it.position, it.pages));
        LinkScan { findings: logged.into_iter().flatten().chain(own).collect(), site_fault: sides.site_fault.clone() }
    })
}

fn may_work<'a>(link: &Link<'a>, doubts: &Doubts<'_, 'a>, urls: &RepositoryUrls) -> bool {
    let is_full_url = super::resolver::is_full_url(link.text());
    match &link.destination {
        Destination::Site(_, address) if is_full_url && is_other_version(address) => true,
        _ if link.rendered.is_some() => false,
        _ if doubts.about_release(link).is_some() || doubts.about_holder(link).is_some() => true,
        _ if doubts.about_ignored_source(link).is_some() => true,
        Destination::File(_) if is_full_url && urls.is_guess() => doubts.about_guessed_repository(link) != Some(None),
        Destination::Unreached(file) if !is_full_url => doubts.about_unreached_file(file, urls.name()).is_some(),
        Destination::File(address) if is_full_url => doubts.about_ignored_file(&address.page).is_some(),
        _ => doubts.habits().is_written_for_another_site(link) || doubts.about_path_on_github(link).is_some(),
    }
}
