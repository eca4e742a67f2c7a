//! Says what is wrong with a link.

use super::destination::{Answer, Destination};
use super::link::{Link, Mistake};
use super::outcome::{finding, finding_at};
use super::resolver::is_full_url;
use crate::analysis::model::address::{Address, Missing};
use crate::analysis::model::finding::Finding;
use crate::analysis::model::limits;
use crate::analysis::site::broken::LinkFault;
use crate::analysis::site::place::route;
use crate::analysis::text::{count, paths, quote, regex};

/// `pages` is the number of built pages that have the link.
pub(super) fn describe<V>(link: &Link<'_>, pages: usize) -> Finding<V> {
    let (noun, mut message) = problem(link);
    if let Some(rendered) = &link.rendered {
        let page = quote(&format!("/{}", Address::of_file(rendered.first.page)));
        let others = if pages > 1 { format!(" and {}", count(pages - 1, "other page")) } else { String::new() };
        message = format!("{message} (linked from {page}{others})");
    }
    match &link.place {
        Some(place) => finding_at(place.source, &place.span, noun, message),
        None => finding(link.text(), noun, message),
    }
}

/// What the link's target should be, in a word for people, and what is wrong.
fn problem(link: &Link<'_>) -> (&'static str, String) {
    let fault = link.rendered.as_ref().map(|rendered| rendered.first.fault);
    let about_address = |message: &str| ("address", message.to_owned());
    match (&link.destination, link.mistake) {
        (_, Some(Mistake::Label)) => about_address("a label is written as an address, so the link leads nowhere"),
        (_, Some(Mistake::SourceFile)) => {
            about_address("the link names a page's source file, which the site does not have")
        }
        (_, Some(Mistake::NoScheme)) => about_address("the URL lacks `https://`, so a browser reads it as a path"),
        (_, Some(Mistake::NoEnding)) => about_address("the link lacks `.html`, and Read the Docs does not add that"),
        (Destination::Empty, _) => about_address("the link has no address"),
        (Destination::Misspelt(_), _) if regex!(r"^(?:file:|http://[\w.]+:[0-9])").is_match(link.text()) => {
            about_address("the URL works only on its author's computer")
        }
        (Destination::Misspelt(_), _) => about_address("the URL has a typo, and leads nowhere"),
        (Destination::Unreached(_), _) if !is_full_url(link.text()) => {
            about_address("the link leads out of the site, and only the repository has its target")
        }
        (Destination::Unreached(_), _) => {
            about_address("the URL names no branch, so GitHub does not show the file or folder")
        }
        (Destination::AboveSite(..), _) if fault != Some(LinkFault::NoPageAboveRoot) => {
            about_address("the link leaves out the path at which the site is served")
        }
        _ if fault == Some(LinkFault::AnchorDropped) => {
            ("anchor", "the address redirects, and the redirect drops the anchor".to_owned())
        }
        _ if fault == Some(LinkFault::EndlessRedirects) => {
            ("page", format!("the address redirects more than {} times", limits::REDIRECTS))
        }
        (Destination::File(address) | Destination::Source(_, address), _) => in_repository(address, &link.answer),
        (Destination::Site(_, address) | Destination::AboveSite(_, address), _) => in_site(address, &link.answer),
    }
}

fn in_repository(address: &Address, answer: &Answer) -> (&'static str, String) {
    if answer.missing() != Some(Missing::Anchor) {
        return ("file", format!("the repository has no {}", quote(&address.page)));
    }
    let page = if address.page.is_empty() { "the README".to_owned() } else { quote(&address.page) };
    ("anchor", format!("{page} has no heading with the id {}", quote(address.required_id().unwrap_or_default())))
}

fn in_site(address: &Address, answer: &Answer) -> (&'static str, String) {
    let subject = if matches!(answer, Answer::NotShown(_)) { "the site's sources show" } else { "the site has" };
    let page = quote(&format!("/{}", Address::new(&*address.page, None)));
    if answer.missing() == Some(Missing::Anchor) {
        let anchor = quote(address.required_id().unwrap_or_default());
        return ("anchor", format!("{subject} no anchor {anchor} in {page}"));
    }
    let is_page = paths::extension(&address.page).is_none() || route::may_be_page(&address.page);
    let noun = if is_page { "page" } else { "file" };
    (noun, format!("{subject} no {noun} {page}"))
}
