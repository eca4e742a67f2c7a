use super::*;
use crate::analysis::model::lines::Head;
use crate::analysis::repo::Tree;
use crate::analysis::repo::snapshot::Snapshot;
use crate::analysis::site::SiteFile;

/// What becomes of each link in `guide/index.html`.
fn check(site: &Site, url: Option<&str>, sources: &[(&str, &str)], expected: &[(&str, &str)]) {
    let mut snapshot = Snapshot::default();
    sources.iter().for_each(|(path, text)| snapshot.add((*path).to_owned(), 0, text.as_bytes()).unwrap());
    let url = url.map(|url| url.parse().unwrap());
    let served = ServedSite::new(site, url.as_ref(), &Tree::<Head>::new(Some(&snapshot), None));
    for (link, answer) in expected {
        let found = match served.target(&served.base_of("guide/index.html"), link) {
            Request::Inside(address) => format!("{:?}", served.has(&address)),
            Request::AboveRoot(_) => "above".to_owned(),
            Request::OtherSite => "other".to_owned(),
        };
        assert_eq!(found, *answer, "{link}");
    }
}

const GUIDE: (&str, &str) = ("guide/index.html", "<h1 id=start>Guide</h1><a name=Café></a>");

#[test]
fn an_address_is_served_as_static_hosts_serve_it() {
    let site = Site::of(&[GUIDE, ("faq.html", "<p id=why>"), ("a b.pdf", ""), ("app.html", "<script></script>")]);
    let expected = [
        ("../guide?x=1#start", "Yes"),
        ("#Caf%C3%A9", "Yes"),
        ("../faq#why:~:text=a", "Yes"),
        ("..\\a%20b.pdf#nowhere", "Yes"),
        ("#top", "Yes"),
        ("../guide.html", "No(Page)"),
        ("../FAQ.html", "No(Page)"),
        ("#Start", "No(Anchor)"),
        ("#10-20", "Unknown"),
        ("../app.html#pets", "Unknown"),
    ];
    check(&site, None, &[], &expected);
}

#[test]
fn a_link_from_the_servers_root_is_judged_only_where_the_root_is_known() {
    let site = Site::of(&[GUIDE, ("index.html", "")]);
    check(&site, None, &[], &[("/gone/", "other"), ("../../guide/", "other"), ("https://e.org/w/gone/", "other")]);
    let expected = [
        ("/w/gone/", "No(Page)"),
        ("http://e.org/w/guide/#start", "Yes"),
        ("/guide/", "above"),
        ("../../guide/", "above"),
        ("/blog/", "other"),
        ("/", "other"),
        ("https://e.org/guide/", "other"),
    ];
    check(&site, Some("https://e.org/w/"), &[], &expected);
}

#[test]
fn a_link_that_climbs_out_of_a_site_built_for_the_top_is_judged_only_with_its_address() {
    let site = Site::of(&[GUIDE, ("s.css", ""), ("404.html", "<link rel=stylesheet href=/s.css>")]);
    check(&site, None, &[], &[("../../std/", "other"), ("/std/", "No(Page)")]);
    check(&site, Some("https://e.org/"), &[], &[("../../std/", "No(Page)"), ("../../guide/", "Yes")]);
}

#[test]
fn a_site_shows_where_it_is_served() {
    let page = "<link rel=stylesheet href=/preview/s.css><link rel=canonical href=https://e.org/w/a/>";
    let site = Site::of(&[GUIDE, ("s.css", ""), ("a/index.html", page)]);
    check(&site, None, &[], &[("/preview/gone/", "No(Page)"), ("https://e.org/w/gone/", "No(Page)")]);
    check(&site, Some("https://e.org/"), &[], &[("/preview/guide/", "Yes")]);
    let site = Site::of(&[GUIDE, ("sitemap.xml", "<loc>https://e.org/w/guide/</loc>")]);
    check(&site, None, &[], &[("https://e.org/w/gone/", "No(Page)")]);
}

#[test]
fn the_anchor_is_checked_where_the_redirects_end() {
    let refresh =
        |to: &str| format!("<meta http-equiv=refresh content='0; url={to}'><script>go(location.hash)</script>");
    let [old, away, circle] = ["guide/", "https://elsewhere.org/", "circle.html"].map(refresh);
    let map = r##"<p><script>const fragmentMap = {"#was":"guide/#start"};</script>"##;
    let site = Site::of(&[GUIDE, ("old.html", &old), ("away.html", &away), ("circle.html", &circle), ("m.html", map)]);
    let expected = [
        ("../old.html#start", "Yes"),
        ("../old.html#gone", "No(Anchor)"),
        ("../away.html#any", "Unknown"),
        ("../circle.html", "No(Page)"),
        ("../m.html#was", "Yes"),
    ];
    check(&site, None, &[], &expected);
}

#[test]
fn a_refresh_without_a_script_drops_the_anchor() {
    let [plain, to_anchor] =
        ["guide/", "guide/#start"].map(|to| format!("<meta http-equiv=refresh content='0; url={to}'>"));
    let site = Site::of(&[GUIDE, ("old.html", &plain), ("older.html", &to_anchor)]);
    check(&site, None, &[], &[("../old.html", "Yes"), ("../old.html#start", "No(Anchor)"), ("../older.html#x", "Yes")]);
}

#[test]
fn the_rules_of_another_app_in_the_repository_do_not_count() {
    let rule = "[[redirects]]\nfrom = '/a'\nto = '/guide/'";
    for (file, expected) in [("web/netlify.toml", "Yes"), ("shop/netlify.toml", "No(Page)")] {
        check(&Site::of(&[GUIDE]), None, &[(file, rule), ("web/content/guide.md", "")], &[("../a/", expected)]);
    }
}

#[test]
fn a_version_beside_the_site_is_another_site() {
    let site = Site::of(&[GUIDE, ("v1/index.html", "")]);
    let expected = [("https://e.org/latest/guide/", "other"), ("/v1/gone/", "No(Page)"), ("../latest/", "No(Page)")];
    check(&site, Some("https://e.org/"), &[], &expected);
}

#[test]
fn the_hosts_rules_answer_for_missing_files() {
    let rules = "# /no /guide/\r\n/old/* /:splat 301\r\n/v/:n/start /guide/#start\r\n/guide/ /gone\r\n/* /404.html 404";
    let site = Site::of(&[GUIDE, ("404.html", ""), ("_redirects", rules)]);
    let expected = [
        ("/old/guide/#start", "Yes"),
        ("/v/2/start/", "Yes"),
        ("/guide/", "Yes"),
        ("/old/x", "No(Page)"),
        ("/no", "No(Page)"),
    ];
    check(&site, Some("https://e.org/"), &[], &expected);

    let netlify = ("netlify.toml", "[[redirects]]\nfrom = \"/a\"\nto = \"/guide/\"");
    let vercel = ("web/vercel.json", r#"{"redirects": [{"source": "/b/:path*", "destination": "/:path*"}]}"#);
    check(&Site::of(&[GUIDE]), None, &[netlify, vercel], &[("../a/", "Yes"), ("../b/guide#x", "No(Anchor)")]);
}

#[test]
fn nothing_is_known_behind_a_symbolic_link() {
    let mut site = Site::of(&[GUIDE]);
    site.add(SiteFile::symbolic_link("latest".into())).unwrap();
    check(&site, None, &[], &[("../latest/a.html", "Unknown"), ("../latest-2/", "No(Page)")]);
}
