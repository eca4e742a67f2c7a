//! Asks a pull request's preview about a few addresses. It never crawls, and never sends a token.

use std::collections::HashMap;
use std::time::Duration;

use http::header::CONTENT_TYPE;
use http::{HeaderMap, StatusCode};
use url::Url;

use super::log::Log;
use crate::analysis::choice::only;
use crate::analysis::model::address::{Address, Addresses, Existence, Missing, SiteUrl};
use crate::analysis::model::lines::Head;
use crate::analysis::repo::Tree;
use crate::analysis::site::{ServedSite, Site, SiteFile};
use crate::analysis::text::{count, group, paths, quote, regex};
use crate::net::{self, Net, RateLimit, Response};

/// The limit for one run. Redirects count too.
const MAX_REQUESTS: usize = 40;
/// Read the Docs asks for fewer than four requests a second.
const REQUESTS_A_SECOND: usize = 3;
const MAX_REDIRECTS: usize = 3;
const INVENTORY: &str = "objects.inv";

/// Where the service that built the docs serves them.
#[derive(Default)]
pub(crate) struct Hosted {
    pub(crate) base: Option<SiteUrl>,
    pub(crate) preview: Option<SiteUrl>,
}

#[derive(Default)]
pub(crate) struct Answers {
    pub(crate) addresses: HashMap<Address, Existence>,
    /// A site that holds only the preview's `objects.inv`, and the pages that were fetched with that inventory.
    pub(crate) excerpt: Option<Site>,
    /// Why some answers are missing.
    pub(crate) notes: Vec<String>,
}

struct Preview<'a> {
    net: &'a Net,
    site: &'a SiteUrl,
    rate: RateLimit,
    requests_left: usize,
}

enum Fetched {
    /// A page of the docs, with its HTML.
    Page(String),
    /// A picture, a download or the like, with its content.
    File(Vec<u8>),
    /// The server answered with something else, which proves nothing.
    Unrecognised,
    NotFound,
    /// It redirects to another site, or the requests are used up.
    NotSeen,
}

impl Hosted {
    /// After a failed or skipped build, the preview still shows an earlier commit.
    pub(super) fn of(base: &[Log], head: &[Log], commit: &str) -> Self {
        let url = |log: &Log| log.site_url.as_ref()?.parse().ok();
        let published = only_site(head).filter(|log| log.commit == commit && !log.build.failed);
        Self { base: only_site(base).and_then(url), preview: published.and_then(url) }
    }
}

/// The log of the only docs project. With several, nothing tells which site is built from which sources.
fn only_site(logs: &[Log]) -> Option<&Log> {
    only(logs.iter().filter(|log| logs.len() == 1 || log.shows_docs_tool()))
}

/// Asks for the pages in the order in which `questions` first names them. With `choose_pages`, the inventory comes
/// first, and the pages that the function chooses for that inventory come last.
pub(crate) async fn ask(
    net: &Net,
    site: &SiteUrl,
    questions: &[Address],
    choose_pages: Option<impl Fn(&Site) -> Vec<String>>,
) -> Answers {
    let rate = RateLimit::new(REQUESTS_A_SECOND, Duration::from_secs(1));
    let mut preview = Preview { net, site, rate, requests_left: MAX_REQUESTS };
    let mut answers = Answers::default();
    let asked = async {
        let mut questions = questions.to_vec();
        if let Some(choose_pages) = choose_pages {
            preview.read_inventory(&mut answers).await?;
            questions.extend(answers.excerpt.iter().flat_map(choose_pages).map(|page| Address::new(page, None)));
        }
        preview.answer(&questions, &mut answers).await
    };
    if let Err(error) = asked.await {
        let (site, problem) = (quote(&net::printable(site.url())), quote(&format!("{error:#}")));
        answers
            .notes
            .push(format!("The preview {site} did not answer, so links were judged from the sources: {problem}."));
    }
    answers
}

impl Preview<'_> {
    async fn read_inventory(&mut self, answers: &mut Answers) -> anyhow::Result<()> {
        let mut site = Site::default();
        if let Fetched::File(bytes) = self.fetch(INVENTORY).await? {
            site.add(SiteFile::read(INVENTORY.to_owned(), || Ok(bytes.as_slice()))?)?;
        }
        // A damaged inventory reads as an empty one, and a real one lists at least the front page.
        if site.inventory().is_empty() {
            answers.notes.push(format!(
                "The preview did not serve a whole `{INVENTORY}`, so references to API objects were judged from the \
                 sources."
            ));
        } else {
            answers.excerpt = Some(site);
        }
        Ok(())
    }

    async fn answer(&mut self, questions: &[Address], answers: &mut Answers) -> anyhow::Result<()> {
        let mut by_page: HashMap<&str, Vec<&Address>> = HashMap::new();
        for address in questions {
            by_page.entry(&address.page).or_default().push(address);
        }
        // A preview that is private or gone lacks every page, so its "not found" counts only once it has served one.
        let (mut is_up, mut unrecognised) = (false, 0);
        for page in questions.iter().map(|address| &*address.page) {
            if self.requests_left == 0 {
                break;
            }
            let Some(addresses) = by_page.remove(page) else { continue };
            let fetched = self.fetch(page).await?;
            if matches!(fetched, Fetched::NotFound) && !is_up {
                anyhow::ensure!(matches!(self.fetch("").await?, Fetched::Page(_)), "it has no front page");
            }
            let existences = match fetched {
                Fetched::Page(html) => {
                    if let Some(excerpt) = &mut answers.excerpt {
                        // The excerpt is searched for roles only, so any name will do that marks the file as a page.
                        excerpt.add(SiteFile::read(format!("{page}.html"), || Ok(html.as_bytes()))?)?;
                    }
                    anchors_in(&html, &addresses)?
                }
                Fetched::File(_) => vec![Existence::Yes; addresses.len()],
                Fetched::NotFound => vec![Existence::No(Missing::Page); addresses.len()],
                Fetched::Unrecognised => {
                    unrecognised += 1;
                    continue;
                }
                Fetched::NotSeen => continue,
            };
            is_up = true;
            answers.addresses.extend(addresses.into_iter().cloned().zip(existences));
        }
        if unrecognised > 0 {
            answers.notes.push(format!(
                "For {}, the preview answered with something other than a page of the docs, such as a check of the \
                 browser. The links there were judged from the sources.",
                count(unrecognised, "page")
            ));
        }
        if !by_page.is_empty() {
            answers.notes.push(format!(
                "The preview gets {MAX_REQUESTS} requests at most, so the links to {} were judged from the sources.",
                count(by_page.len(), "more page")
            ));
        }
        Ok(())
    }

    /// Redirects are followed within the site only, since one to elsewhere may lead to a page for signing in.
    async fn fetch(&mut self, page: &str) -> anyhow::Result<Fetched> {
        let mut url = self.site.of_page(page);
        for _ in 0..=MAX_REDIRECTS {
            if self.requests_left == 0 || !self.is_inside(&url) {
                break;
            }
            self.requests_left -= 1;
            self.rate.wait_for_turn().await;
            let response = self.net.get_once(&url, HeaderMap::new()).await?;
            match response.redirect() {
                Some(location) => url = url.join(location)?,
                None if [StatusCode::NOT_FOUND, StatusCode::GONE].contains(&response.status) => {
                    return Ok(Fetched::NotFound);
                }
                None => return Ok(self.recognise(&url, response.accepted(&url)?)),
            }
        }
        Ok(Fetched::NotSeen)
    }

    /// A server may answer 200 with a page of its own, or with nothing. Unlike those, a page of the docs links to the
    /// docs.
    fn recognise(&self, url: &Url, response: Response) -> Fetched {
        if !response.header(CONTENT_TYPE.as_str()).is_some_and(|media| media.contains("html")) {
            let is_address_of_page = matches!(paths::extension(paths::file_name(url.path())), None | Some("html"));
            return if is_address_of_page { Fetched::Unrecognised } else { Fetched::File(response.body) };
        }
        let html = String::from_utf8_lossy(&response.body).into_owned();
        let links = regex!(r#"(?i)<a\s(?:[^>]*?\s)?href=["']?(?<link>[^"'\s>]+)"#).captures_iter(&html);
        // Cloudflare serves its own pages below `/cdn-cgi/` on every site.
        let leads_to_docs = |link: &str| {
            link != "#" && !link.contains("/cdn-cgi/") && url.join(link).is_ok_and(|target| self.is_inside(&target))
        };
        let is_of_docs = links.map(|found| group(&found, "link")).any(leads_to_docs);
        if is_of_docs { Fetched::Page(html) } else { Fetched::Unrecognised }
    }

    fn is_inside(&self, url: &Url) -> bool {
        url.origin() == self.site.url().origin() && self.site.address_of(url).is_some()
    }
}

/// Whether the page has each address's anchor.
fn anchors_in(html: &str, addresses: &[&Address]) -> std::io::Result<Vec<Existence>> {
    const ALONE: &str = "this-page.html";
    let (mut alone, no_files) = (Site::default(), Tree::<Head>::new(None, None));
    alone.add(SiteFile::read(ALONE.to_owned(), || Ok(html.as_bytes()))?)?;
    let served = ServedSite::new(&alone, None, &no_files);
    let is_whole = regex!(r"(?i)</(?:body|html)\s*>").is_match(html);
    let existence = |address: &&Address| match served.has(&Address::new(ALONE, address.anchor.as_deref())) {
        // The page is read as a site of its own, which does not have the page that it may redirect to.
        Existence::No(Missing::Page) => Existence::Unknown,
        // The anchor may be in the part that was cut off.
        Existence::No(_) if !is_whole => Existence::Unknown,
        existence => existence,
    };
    Ok(addresses.iter().map(existence).collect())
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use wiremock::matchers::{any, path};
    use wiremock::{Mock, MockServer, ResponseTemplate};

    use super::*;
    use crate::net::Timing;

    fn net() -> Net {
        Net::new(Timing { wait: Duration::ZERO, poll_interval: Duration::from_secs(1) }, "test").unwrap()
    }

    fn html(body: &str) -> ResponseTemplate {
        ResponseTemplate::new(200).set_body_raw(body, "text/html")
    }

    fn docs_page(body: &str) -> ResponseTemplate {
        html(&format!("<html><body><a class=home href='./'>Home</a>{body}</body></html>"))
    }

    fn redirect(to: &str) -> ResponseTemplate {
        ResponseTemplate::new(302).insert_header("location", to)
    }

    /// The answer to each question, the note, and the number of requests.
    async fn asked(
        pages: Vec<(&str, ResponseTemplate)>,
        questions: &[&str],
    ) -> (Vec<Existence>, Option<String>, usize) {
        let server = MockServer::start().await;
        for (page, response) in pages {
            Mock::given(path(format!("/en/7/{page}"))).respond_with(response).mount(&server).await;
        }
        let address = |text: &&str| {
            text.split_once('#').map_or(Address::new(*text, None), |(page, id)| Address::new(page, Some(id)))
        };
        let questions: Vec<_> = questions.iter().map(address).collect();
        let answers =
            ask(&net(), &format!("{}/en/7/", server.uri()).parse().unwrap(), &questions, None::<fn(&Site) -> _>).await;
        let existences = questions.iter().map(|question| answers.addresses.has(question)).collect();
        (existences, answers.notes.into_iter().next(), server.received_requests().await.unwrap().len())
    }

    #[tokio::test]
    async fn a_page_is_fetched_once_for_all_its_anchors() {
        let pages = vec![("a/", docs_page("<h1 id=b>B</h1>")), ("a", redirect("/en/7/a/"))];
        let expected = vec![Existence::Yes, Existence::No(Missing::Anchor), Existence::No(Missing::Page)];
        assert_eq!(asked(pages, &["a#b", "a#c", "d.html"]).await, (expected, None, 3));
    }

    #[tokio::test]
    async fn nothing_is_known_of_a_page_that_leads_elsewhere() {
        let elsewhere = MockServer::start().await;
        Mock::given(any()).respond_with(html("")).expect(0).mount(&elsewhere).await;
        let pages = vec![
            ("a.html", redirect(&format!("{}/en/7/a.html", elsewhere.uri()))),
            ("b.html", redirect("/login/")),
            ("c.html", docs_page("<meta http-equiv=refresh content='0; url=d.html'>")),
        ];
        assert_eq!(asked(pages, &["a.html", "b.html", "c.html#x"]).await, (vec![Existence::Unknown; 3], None, 3));
    }

    #[tokio::test]
    async fn an_answer_that_is_no_page_of_the_docs_proves_nothing() {
        let pages = vec![
            ("a.html", html("<html><body id=check>One moment. <a href='/login/'>Sign in</a></body></html>")),
            ("b.html", html("")),
            ("c.html", ResponseTemplate::new(200).set_body_string("Busy")),
        ];
        let (existences, note, _) = asked(pages, &["a.html#x", "b.html", "c.html"]).await;
        assert_eq!(existences, vec![Existence::Unknown; 3]);
        assert!(note.unwrap().starts_with("For 3 pages"));
    }

    #[tokio::test]
    async fn a_page_that_is_cut_short_shows_only_the_anchors_that_it_has() {
        let pages = vec![("a.html", html("<html><body><a href='b.html'>B</a><h1 id=first>First</h1><p>And th"))];
        assert_eq!(asked(pages, &["a.html#first", "a.html#last"]).await.0, [Existence::Yes, Existence::Unknown]);
    }

    fn inventory() -> Vec<u8> {
        let header = b"# Sphinx inventory version 2\n# Project: Kiln\n# Version: \n# The rest is compressed.\n";
        let mut packer = flate2::write::ZlibEncoder::new(header.to_vec(), flate2::Compression::none());
        for number in 0..100 {
            writeln!(packer, "kiln.fire_{number} py:function 1 api.html#$ -").unwrap();
        }
        packer.finish().unwrap()
    }

    #[tokio::test]
    async fn a_page_that_is_chosen_for_its_roles_is_fetched_once_and_kept() {
        let server = MockServer::start().await;
        let listed = ResponseTemplate::new(200).set_body_bytes(inventory());
        Mock::given(path("/en/7/objects.inv")).respond_with(listed).mount(&server).await;
        let page = docs_page(r#"<p>Call <code class="xref py">fire</code>.</p>"#);
        Mock::given(path("/en/7/api.html")).respond_with(page).expect(1).mount(&server).await;
        let site = format!("{}/en/7/", server.uri()).parse().unwrap();
        let choose = |listed: &Site| vec![listed.inventory()[0].address.page.clone()];
        let answers = ask(&net(), &site, &[Address::new("api.html", Some("fire"))], Some(choose)).await;
        assert_eq!(answers.excerpt.unwrap().roles().map(|role| &*role.text).collect::<Vec<_>>(), ["fire"]);
    }

    #[tokio::test]
    async fn only_a_whole_inventory_is_believed() {
        let whole = inventory();
        for (response, names) in [
            (ResponseTemplate::new(200).set_body_bytes(whole.clone()), Some(100)),
            (ResponseTemplate::new(200).set_body_bytes(&whole[..whole.len() / 2]), None),
            (html("<html><body>One moment.</body></html>"), None),
            (ResponseTemplate::new(404), None),
        ] {
            let server = MockServer::start().await;
            Mock::given(path("/en/7/objects.inv")).respond_with(response).expect(1).mount(&server).await;
            let site = format!("{}/en/7/", server.uri()).parse().unwrap();
            let answers = ask(&net(), &site, &[], Some(|_: &Site| Vec::new())).await;
            assert_eq!(answers.excerpt.map(|site| site.inventory().len()), names);
            assert_eq!(answers.notes.is_empty(), names.is_some());
        }
    }

    #[tokio::test]
    async fn a_preview_that_is_gone_or_busy_costs_a_note_and_is_left_alone() {
        for (pages, requests) in [(vec![], 2), (vec![("a.html", ResponseTemplate::new(429))], 1)] {
            let (existences, note, made) = asked(pages, &["a.html", "b.html"]).await;
            assert_eq!((existences, made), (vec![Existence::Unknown; 2], requests));
            assert!(note.unwrap().contains("did not answer"));
        }
    }
}
