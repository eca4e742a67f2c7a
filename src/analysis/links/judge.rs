//! Decides whether a link that does not work is the change's doing.

use super::change::Change;
use super::destination::{Answer, Destination};
use super::doubts::{self, Doubts};
use super::history::Past;
use super::inputs::LinkEvidence;
use super::link::{Link, Logged};
use super::resolver::{Resolver, WrittenLink};
use crate::analysis::language::written::Markup;
use crate::analysis::model::address::{Existence, Missing};
use crate::analysis::repo::Revision;
use crate::analysis::site::location::is_other_version;
use crate::analysis::site::role::FileRole;
use crate::analysis::text::{paths, regex};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Judgement {
    New,
    Uncertain(String),
    Unchanged,
}

pub(super) struct Judge<'c, 'a> {
    pub(super) change: Change<'c, 'a>,
    pub(super) evidence: &'c LinkEvidence<'c>,
    pub(super) doubts: Doubts<'c, 'a>,
    /// For each site, whether a build of its generator ran all its checks.
    pub(super) is_checked: Vec<bool>,
    /// A log reports some link's missing anchor, which proves that its generator checks anchors.
    pub(super) logs_show_anchors: bool,
}

impl<'a> Judge<'_, 'a> {
    /// `None` for a link that is not worth a mention.
    pub(super) fn judge(&self, link: &Link<'a>, past: &Past) -> Option<Judgement> {
        if link.logged == Some(Logged::OnBothSides) {
            // Both logs warn, so the link is new only if the base's warning was wrong.
            let Past::Worked(led_to) = past else { return None };
            return outranks_log(self.change.base, link, led_to).then_some(Judgement::New);
        }
        if self.is_left_to_log(link, past) {
            return None;
        }
        let doubt = match past {
            Past::Broken => return is_surely_broken(link).then_some(Judgement::Unchanged),
            Past::Unexplained if is_marker_of_a_warning(link) => return None,
            Past::Unexplained if self.change.sites.is_none() => Some(self.evidence.without_base_site.to_owned()),
            Past::Unexplained => Some(doubts::UNEXPLAINED.to_owned()),
            Past::Worked(_) if self.has_lost_its_generator(link) => Some(doubts::OTHER_GENERATOR.to_owned()),
            Past::Worked(_) if self.is_only_unpublished(link) => return None,
            Past::Worked(led_to) if self.has_gained_its_generator(link, led_to) => {
                Some(doubts::FORMER_GENERATOR.to_owned())
            }
            // A file that GitHub showed has become a page, so its links are as new to the site as if just written.
            Past::Worked(Destination::File(_)) if matches!(link.destination, Destination::Unreached(_)) => {
                self.about_written_link(link)?
            }
            Past::Worked(led_to) => {
                let gone = self.change.base.answerer.lookup_lost(led_to, link.answer.missing()?);
                self.doubts.about_loss(link, gone.as_ref(), *led_to == link.destination)
            }
            Past::Written(_) => self.about_written_link(link)?,
        };
        let doubt = match &link.answer {
            Answer::Doubtful(reason) => Some(reason.clone()),
            // The base lacks the target too, so the author would add a link that is dead now or after the next release.
            _ if matches!(past, Past::Written(_)) => {
                doubt.or_else(|| self.doubts.about_holder(link)).or_else(|| self.about_neighbour_folder(link))
            }
            _ => doubt.or_else(|| self.doubts.about_release(link)).or_else(|| self.doubts.about_holder(link)),
        };
        Some(doubt.map_or(Judgement::New, Judgement::Uncertain))
    }

    /// A folder in which the base has the target was the site's own.
    fn about_neighbour_folder(&self, link: &Link<'a>) -> Option<String> {
        self.change.base.answerer.ask(&link.destination.with_anchor(None)).missing()?;
        self.doubts.about_neighbour_folder(link)
    }

    /// Whether the link stands in a page that a known generator published in the base, and none does in the head.
    /// The change has then most likely moved the docs to a generator whose rules xref-guard does not know.
    fn has_lost_its_generator(&self, link: &Link<'a>) -> bool {
        let (Some(written), None) = (&link.written, &link.rendered) else { return false };
        if matches!(written.role, FileRole::Page(_)) || written.is_full_url() {
            return false;
        }
        let (base, head) = (&self.change.base.answerer, &self.change.head.answerer);
        let without_successor = (0..base.sites.len()).filter(|index| head.project(*index).is_none());
        let mut folders =
            without_successor.filter_map(|index| base.project(index)).flat_map(|project| &project.folders);
        folders.any(|folder| !folder.is_empty() && paths::is_below(written.holder(), folder))
    }

    /// Whether a page leaves its site, but stays where it is. A link that is dead on GitHub was so before too.
    fn is_only_unpublished(&self, link: &Link<'a>) -> bool {
        let (Some(written), Destination::File(_)) = (&link.written, &link.destination) else { return false };
        let (base, head) = (self.change.base, self.change.head);
        base.site_with(written.holder()).is_some()
            && head.site_with(written.holder()).is_none()
            && !link.is_touched(head.answerer.tree)
            && base.answerer.ask(&link.destination).is_dead()
    }

    /// Whether a page goes from an unknown generator to a known one, and the link still works as a path. Nobody knows
    /// then whether the link worked in the old site.
    fn has_gained_its_generator(&self, link: &Link<'a>, led_to: &Destination) -> bool {
        let (Some(written), None, Destination::File(_)) = (&link.written, &link.rendered, led_to) else { return false };
        matches!(written.role, FileRole::Page(_))
            && self.change.base.reread(written).role == FileRole::Document
            && self.change.head.answerer.ask(led_to) == Answer::Works
    }

    /// A finished build's silence proves a link that its generator checks.
    fn is_left_to_log(&self, link: &Link<'a>, past: &Past) -> bool {
        let (Some(written), None, None) = (&link.written, &link.rendered, link.logged) else { return false };
        let FileRole::Page(index) = written.role else { return false };
        let Some(conventions) = self.change.head.answerer.conventions(index) else { return false };
        let is_checked = self.is_checked.get(index) == Some(&true)
            && !written.is_full_url()
            && link.destination != Destination::Empty
            && conventions.reports_missing_page(written.syntax, &written.url);
        if !is_checked || link.answer.missing() == Some(Missing::Page) {
            return is_checked;
        }
        // Old versions of most generators check no anchors. So an anchor that the change removes, or that the preview
        // lacks, counts unless the log shows otherwise.
        let is_dead_in_preview =
            self.change.head.answerer.ask_built_site(&link.destination).is_some_and(|it| it.is_dead());
        let is_proven = is_dead_in_preview || matches!(past, Past::Worked(_));
        conventions.reports_missing_anchor() && (self.logs_show_anchors || !is_proven)
    }

    /// A link that only an earlier commit's site lacks is not new, unless the change wrote the link or is its cause.
    pub(super) fn about_stand_in(&self, link: &Link<'a>, has_cause: bool) -> Option<String> {
        let is_unrelated = link.rendered.is_some() && !has_cause && !link.is_touched(self.change.head.answerer.tree);
        (self.evidence.base_is_stand_in && is_unrelated).then(|| doubts::STAND_IN.to_owned())
    }

    /// The outer `None` means that the link is not worth a mention, and the inner that nothing speaks for the link.
    fn about_written_link(&self, link: &Link<'a>) -> Option<Option<String>> {
        if let Some(rendered) = &link.rendered {
            return Some(self.doubts.about_written_in_site(link, rendered));
        }
        let written = link.written.as_ref()?;
        if link.mistake.is_some() {
            return Some(None);
        }
        match &link.destination {
            Destination::Empty => Some(None),
            Destination::AboveSite(..) if written.is_full_url() => Some(self.doubts.about_missing_version()),
            Destination::AboveSite(..) => Some(Some(doubts::OTHER_SITE.to_owned())),
            Destination::Site(_, address) if written.is_full_url() && is_other_version(address) => None,
            Destination::Site(..) | Destination::Source(..) if link.answer.is_dead() => {
                Some(self.doubts.about_ignored_source(link))
            }
            Destination::Site(index, _) if written.url.starts_with('/') && self.lacks_url(*index) => None,
            Destination::Site(..) | Destination::Source(..) => Some(Some(doubts::NOT_SHOWN.to_owned())),
            Destination::Unreached(file) if !written.is_full_url() => {
                Some(self.doubts.about_unreached_file(file, self.change.head.urls.name()))
            }
            Destination::Unreached(_) | Destination::Misspelt(_) => Some(None),
            Destination::File(_) if written.is_full_url() => self.about_repository_url(link),
            Destination::File(_) => self.about_path(link, written),
        }
    }

    /// Without the site's address, a link from the server's root may hold a path that the sources do not show.
    fn lacks_url(&self, index: usize) -> bool {
        self.change.head.answerer.sites.get(index).is_none_or(|site| site.url.is_none())
    }

    fn about_repository_url(&self, link: &Link<'a>) -> Option<Option<String>> {
        let address = link.destination.address()?;
        let at_tip = self.evidence.hosting.base_tip.as_ref().map(|tip| tip.get(address).unwrap_or(&Existence::Unknown));
        match at_tip {
            Some(Existence::Yes) => None,
            _ if self.doubts.has_only_new_owner(link) => Some(Some(doubts::NEW_OWNER.to_owned())),
            _ if self.change.head.urls.is_guess() => self.doubts.about_guessed_repository(link),
            Some(Existence::No(_)) => Some(None),
            Some(Existence::Unknown) => Some(Some(doubts::BASE_MAY_HAVE_IT.to_owned())),
            None => Some(self.doubts.about_ignored_file(&address.page)),
        }
    }

    fn about_path(&self, link: &Link<'a>, written: &WrittenLink<'a>) -> Option<Option<String>> {
        let address = link.destination.address()?;
        if written.role == FileRole::Document {
            let names_file = paths::extension(&address.page).is_some_and(|extension| extension != "html");
            let lacks_file = names_file && link.answer.missing() == Some(Missing::Page);
            if lacks_file && self.doubts.habits().must_be_path(link) && !self.doubts.works_from_above(written) {
                return Some(self.doubts.about_path_on_github(link));
            }
            let names_source = Markup::of(&address.page).is_some();
            let is_worth_a_mention = names_source && !self.doubts.may_have_anchor_elsewhere(link);
            return is_worth_a_mention.then(|| Some(doubts::UNKNOWN_GENERATOR.to_owned()));
        }
        if !is_surely_broken(link) || self.doubts.habits().is_written_for_another_site(link) {
            return None;
        }
        Some(self.doubts.about_path_on_github(link))
    }
}

/// Docutils links faulty markup to its own message, `#id3`, and the page leaves that message out. The log has it.
fn is_marker_of_a_warning(link: &Link<'_>) -> bool {
    link.place.is_none() && regex!(r"^#(?:id|system-message-)[0-9]+$").is_match(link.text())
}

/// Whether a link certainly leads nowhere, whatever it was before.
pub(super) fn is_surely_broken(link: &Link<'_>) -> bool {
    let (Some(written), None) = (&link.written, &link.rendered) else { return link.answer.is_dead() };
    let is_path = matches!(link.destination, Destination::File(_)) && !written.is_full_url();
    let is_read_as_resolved = match written.role {
        // In a page of an unknown generator, a path may be an address.
        FileRole::Document => !is_path,
        // `[a link](url)` is for the author to fill in.
        FileRole::Form => !is_path || regex!(r"\.(?:md|rst|txt)(?:$|#)").is_match(&written.url),
        _ => true,
    };
    link.answer.is_dead() && is_read_as_resolved
}

/// Whether a link that a log calls broken works all the same, when it leads to `destination` on the resolver's side.
///
/// A built site knows better than its generator's check. The sources do only for an id in raw HTML, which such a check
/// may overlook.
pub(super) fn outranks_log<V: Revision>(
    resolver: &Resolver<'_, V>,
    link: &Link<'_>,
    destination: &Destination,
) -> bool {
    // A missing source file leaves no link to a page, whatever the site has at that address.
    let is_address = destination.anchor().is_some() || matches!(destination, Destination::Site(..));
    if !matches!(link.role(), Some(FileRole::Page(_))) || !is_address || link.is_generators_own() {
        return false;
    }
    match resolver.answerer.ask_built_site(destination) {
        Some(answer) => answer == Answer::Works,
        None => resolver.answerer.lookup(destination).target().is_some_and(|target| target.is_raw_html),
    }
}
