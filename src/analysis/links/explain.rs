//! Gives a broken link its cause and its fix.

use super::cause::Causes;
use super::change::Change;
use super::destination::{Answer, Destination};
use super::history::Past;
use super::link::{Link, Mistake};
use super::resolver::Resolver;
use super::respell::Respeller;
use super::slips::with_missing_scheme;
use super::successor::Successors;
use super::typo::Typos;
use crate::analysis::model::finding::{Finding, Suggestion};
use crate::analysis::model::lines::Head;
use crate::analysis::site::role::FileRole;
use crate::analysis::text::{group, paths, regex};

/// Finds the fixes that need no base.
pub(super) struct Corrector<'c, 'a> {
    head: &'c Resolver<'a, Head>,
    /// All links of the head, of which those in one file are next to each other.
    links: &'c [Link<'a>],
    typos: Typos<'c, 'a>,
}

/// Explains the links that a change broke.
pub(super) struct LinkExplainer<'c, 'a> {
    pub(super) change: Change<'c, 'a>,
    pub(super) successors: &'c Successors<'c, 'a>,
    pub(super) corrector: Corrector<'c, 'a>,
}

impl<'a> LinkExplainer<'_, 'a> {
    /// `finding` is about the head's link at `position`.
    pub(super) fn explain(&self, finding: &mut Finding<Head>, position: usize, past: &Past) {
        let link = &self.corrector.links[position];
        // The place of an empty link is its whole markup, which no address can replace.
        if link.destination == Destination::Empty {
            self.corrector.correct(finding, position);
            return;
        }
        let Past::Worked(led_to) = past else {
            self.corrector.correct(finding, position);
            // The author tried to follow a move, and missed.
            if let (None, Past::Written(Some(led_to))) = (&finding.suggestion, past) {
                let successor = self.successors.of(led_to).filter(|successor| successor != led_to);
                finding.suggestion = successor.and_then(|meant| self.corrector.fix(finding, link, &meant, false));
            }
            return;
        };
        let successor = self.successors.of(led_to);
        finding.cause =
            Causes { change: self.change, successors: self.successors }.of(link, led_to, successor.as_ref());
        let was_rewritten = self.was_rewritten(link);
        finding.suggestion = successor.and_then(|meant| self.corrector.fix(finding, link, &meant, was_rewritten));
    }

    /// The change left the link alone, and yet the base's page has it in another spelling.
    fn was_rewritten(&self, link: &Link<'a>) -> bool {
        let Some((rendered, sites)) = link.rendered.as_ref().zip(self.change.sites) else { return false };
        let tree = self.change.head.answerer.tree;
        tree.patch().is_some()
            && link.place.is_some()
            && !link.is_touched(tree)
            && sites.has_same_href_in_base(rendered.first) == Some(false)
    }
}

impl<'c, 'a> Corrector<'c, 'a> {
    pub(super) fn new(head: &'c Resolver<'a, Head>, links: &'c [Link<'a>]) -> Self {
        Self { head, links, typos: Typos::new(&head.answerer) }
    }

    /// Gives a fix to the finding about the link at `position`, which never worked.
    pub(super) fn correct(&self, finding: &mut Finding<Head>, position: usize) {
        let link = &self.links[position];
        if link.mistake == Some(Mistake::Label) {
            self.link_to_label(finding, link);
            return;
        }
        if link.destination == Destination::Empty {
            let fix = with_text_as_address(link.text());
            finding.suggestion =
                fix.map(|fix| Suggestion { replacement: finding.excerpt.as_ref().map(|_| fix.clone()), target: fix });
            return;
        }
        if let Some(url) = meant_url(link) {
            let is_as_written = link.written.as_ref().is_some_and(|written| written.url == link.text());
            let replacement = (is_as_written && finding.excerpt.is_some()).then(|| url.clone());
            finding.suggestion = Some(Suggestion { target: url, replacement });
            return;
        }
        let meant = self.typos.meant(link).filter(|meant| !self.is_linked_beside(position, meant));
        finding.suggestion = meant.and_then(|meant| self.fix(finding, link, &meant, false));
    }

    /// A list of translations or versions has many similar names, and the author did not mean to give one of them twice.
    fn is_linked_beside(&self, position: usize, meant: &Destination) -> bool {
        let line_of = |link: &Link<'a>| link.place.as_ref().map(|place| (place.source.path, place.line::<Head>()));
        let own_line = line_of(&self.links[position]);
        let is_on_line = |link: &&Link<'a>| own_line.is_some() && line_of(link) == own_line;
        let (before, after) = self.links.split_at(position);
        let mut neighbours = before.iter().rev().take_while(is_on_line).chain(after.iter().take_while(is_on_line));
        neighbours.any(|link| link.answer == Answer::Works && link.destination == *meant)
    }

    fn fix(
        &self,
        finding: &Finding<Head>,
        link: &Link<'a>,
        meant: &Destination,
        was_rewritten: bool,
    ) -> Option<Suggestion> {
        match Respeller::new(self.head, link, was_rewritten).respell(meant) {
            Some(target) => Some(Suggestion { replacement: finding.excerpt.as_ref().map(|_| target.clone()), target }),
            // The author can still be told the address, although the link's form is not understood.
            None if link.rendered.is_some() => {
                let address = self.head.answerer.address_in_main_site(meant)?;
                (Some(&address) != link.destination.address())
                    .then(|| Suggestion { target: format!("/{address}"), replacement: None })
            }
            None => None,
        }
    }

    /// The fix replaces the whole link, since a label takes another form of link.
    fn link_to_label(&self, finding: &mut Finding<Head>, link: &Link<'a>) -> Option<()> {
        let (FileRole::Page(index), Some(excerpt)) = (link.role()?, &mut finding.excerpt) else { return None };
        let mut on_line = regex!(r"`(?<text>[^`<]*?)\s*<(?<label>[^<>`]+)>`__?").captures_iter(&excerpt.text);
        let found = on_line.find(|found| found.get_match().range().contains(&excerpt.span.start))?;
        let fix =
            self.head.answerer.conventions(index)?.link_to_label(group(&found, "text"), group(&found, "label"))?;
        excerpt.span = found.get_match().range();
        finding.suggestion = Some(Suggestion { target: fix.clone(), replacement: Some(fix) });
        Some(())
    }

    /// Completes a log's finding about a link with the engine's own finding about the same link.
    ///
    /// The log's fix stays if it works, since it is spelled as the generator names the target. A fix that the head's
    /// site refutes gives way to the engine's fix, or to none.
    pub(super) fn complete(&self, logged: &mut Finding<Head>, own: Finding<Head>, link: &Link<'a>) {
        // Outside a known site, the engine reads a link as GitHub does, and the tool that wrote the log may not.
        let reads_as_the_tool = link.rendered.is_some() || matches!(link.role(), Some(FileRole::Page(_)));
        if !reads_as_the_tool && (own.cause.is_none() || logged.suggestion.is_some()) {
            logged.cause = logged.cause.take().or(own.cause);
            return;
        }
        let arrival = applied(logged, link).map(|text| Respeller::new(self.head, link, true).read(&text));
        let answer = arrival.flatten().map(|arrival| self.head.answerer.ask(&arrival));
        let is_refuted = match answer {
            Some(Answer::Dead(_)) => true,
            Some(Answer::NotShown(_)) => own.suggestion.is_some(),
            _ => false,
        };
        let can_be_applied = |finding: &Finding<Head>| finding.suggestion.iter().any(|fix| fix.replacement.is_some());
        let takes_own_fix =
            is_refuted || logged.suggestion.is_none() || can_be_applied(&own) && !can_be_applied(logged);
        if logged.cause.is_none() || is_refuted && own.cause.is_some() {
            logged.cause = own.cause;
        }
        if takes_own_fix && (is_refuted || own.suggestion.is_some()) {
            (logged.suggestion, logged.line, logged.excerpt) = (own.suggestion, own.line, own.excerpt);
        }
    }
}

/// `[https://e.org](https://e.org)` for `[https://e.org]()`.
fn with_text_as_address(markup: &str) -> Option<String> {
    let [url] = regex!(r"^\[(https?://[^\s\[\]()]+)\]\(\)$").captures(markup)?.extract().1;
    Some(format!("[{url}]({url})"))
}

/// The whole address that a link with a slip is meant to be.
fn meant_url(link: &Link<'_>) -> Option<String> {
    match (&link.destination, link.mistake) {
        (Destination::Misspelt(url), _) => Some(url.clone()),
        (_, Some(Mistake::NoScheme)) => with_missing_scheme(&link.written.as_ref()?.url),
        (_, Some(Mistake::NoEnding)) => {
            let url = &link.written.as_ref()?.url;
            let path = paths::without_fragment(url);
            Some(format!("{path}.html{}", url.strip_prefix(path)?))
        }
        _ => None,
    }
}

/// The link's text after a log's fix. That fix may replace only a part of the link, such as the path.
fn applied(logged: &Finding<Head>, link: &Link<'_>) -> Option<String> {
    let (place, excerpt) = (link.place.as_ref()?, logged.excerpt.as_ref()?);
    let replacement = logged.suggestion.as_ref()?.replacement.as_ref()?;
    let line_start = place.source.line_around(place.span.start).start;
    let (start, end) = (line_start + excerpt.span.start, line_start + excerpt.span.end);
    let text = place.source.text();
    Some(format!("{}{replacement}{}", text.get(place.span.start..start)?, text.get(end..place.span.end)?))
}
