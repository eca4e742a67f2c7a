use super::*;
use crate::analysis::site::Site;

fn book_at(path: &str, link: &str) -> Case {
    let settings = format!("site_name: Kiln\nsite_url: https://acme.example/{path}/\nuse_directory_urls: false\n");
    let case = with_mkdocs().file("mkdocs.yml", &settings).file("examples/fire.py", "");
    let case = case.file("pyproject.toml", "repository = \"https://github.com/acme/kiln\"\n");
    case.add("docs/a.md", &format!("# Firing\n\nRun <a href=\"{link}\">it</a>.\n"))
}

/// The result where the built page has `href`.
fn with_site(case: &Case, href: &str) -> Vec<String> {
    let front = ("index.html", "<h1>Kiln</h1><p>It gets hot.</p>");
    let page = format!("<h1>Firing</h1><p>Run <a href=\"{href}\">it</a>.</p>");
    let (base_site, head_site) = (Some(Site::of(&[front])), Some(Site::of(&[front, ("a.html", &page)])));
    outline(&pipeline::compare(&Evidence { base_site, head_site, ..case.evidence() }, case.sources().as_ref()).report)
}

#[test]
fn a_path_that_leaves_the_site_for_a_file_of_the_repository_is_dead() {
    let (link, url) = ("../examples/fire.py", "https://github.com/acme/kiln/blob/HEAD/examples/fire.py");
    let case = book_at("manual", link);
    assert_eq!(with_site(&case, link), ["fail".to_owned(), format!("new docs/a.md:3 {link}, fix {url}")]);
    assert_eq!(with_site(&case, url), ["pass"]);
    case.check(&["pass", &format!("uncertain docs/a.md:3 {link}, fix {url}")]);
}

#[test]
fn a_folder_may_be_a_site_beside_the_docs_unless_they_fill_the_repositorys_space() {
    let verdict = |path: &str, link: &str| with_site(&book_at(path, link), link).remove(0);
    assert_eq!(verdict("kiln/manual", "../examples/"), "pass");
    assert_eq!(verdict("kiln", "../examples/"), "fail");
    assert_eq!(verdict("kiln", "../oven/"), "pass");
    let with_web_page = book_at("kiln", "../examples/").file("examples/index.html", "");
    assert_eq!(with_site(&with_web_page, "../examples/").remove(0), "pass");
}

#[test]
fn a_path_with_too_many_steps_up_still_shows_its_file() {
    let link = "../../../examples/fire.py";
    let fix = "https://github.com/acme/kiln/blob/HEAD/examples/fire.py";
    assert_eq!(with_site(&book_at("manual", link), link)[1], format!("new docs/a.md:3 {link}, fix {fix}"));
}

#[test]
fn a_path_from_the_top_to_a_pages_source_is_no_address() {
    let link = "/docs/index.md";
    assert_eq!(with_site(&book_at("manual", link), link)[0], "fail");
    assert_eq!(book_at("manual", link).report().verdict, Verdict::Fail);
}
