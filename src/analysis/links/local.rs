//! URLs that work only on their author's computer, and that are meant for a file or a page of the project.

use url::Url;

use super::answerer::Answerer;
use super::destination::MAIN_SITE;
use crate::analysis::model::address::Address;
use crate::analysis::repo::Revision;
use crate::analysis::text::{paths, percent_decoded, regex};

/// The address that is meant by a link in the file `holder`.
pub(super) fn meant_by_local_url<V: Revision>(answerer: &Answerer<'_, V>, holder: &str, url: &str) -> Option<String> {
    if url.starts_with("file:///") {
        return file_in_checkout(answerer, holder, url);
    }
    if regex!(r"^http://(?:localhost|127\.0\.0\.1|0\.0\.0\.0):[0-9]+/").is_match(url) {
        return page_of_preview(answerer, &Url::parse(url).ok()?);
    }
    // An editor takes `README.md` for the name of a host.
    let name = regex!(r"^https?://([\w-]+\.md)/?$").captures(url)?.extract::<1>().1[0];
    answerer.tree.has(&paths::join(paths::folder(holder), name)).then(|| name.to_owned())
}

/// `file:///home/ada/kiln/src/lid.rs`
fn file_in_checkout<V: Revision>(answerer: &Answerer<'_, V>, holder: &str, url: &str) -> Option<String> {
    let path = paths::without_fragment(url);
    let file = paths::tails(path).find(|tail| answerer.tree.has(&percent_decoded(tail)))?;
    Some(format!("{}{}", paths::relative_to(paths::folder(holder), file), url.strip_prefix(path)?))
}

/// `http://localhost:8000/guide/setup/`
fn page_of_preview<V: Revision>(answerer: &Answerer<'_, V>, url: &Url) -> Option<String> {
    let site = answerer.sites.get(MAIN_SITE)?;
    let root = site.url.as_ref()?.url();
    let page = url.path().strip_prefix(root.path()).unwrap_or(url.path().trim_start_matches('/'));
    // The docs may also tell the reader to open the project's own program, which may have a page `/admin/` too.
    let is_telling = page.trim_end_matches('/').contains('/') || url.fragment().is_some() && !page.is_empty();
    let address = Address::new(percent_decoded(page), url.fragment());
    let anchor = url.fragment().map(|id| format!("#{id}")).unwrap_or_default();
    (is_telling && site.lookup(&address).target().is_some()).then(|| format!("{root}{page}{anchor}"))
}
