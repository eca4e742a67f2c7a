use super::*;
use crate::analysis::site::projects::Projects;
use crate::analysis::testing::TextFiles;

/// What each URL is to the site that the files describe: an address, `~` and an address in a release, or `-`.
fn check(files: &[(&str, &str)], rows: &[(&str, &str)]) {
    let files = TextFiles::new(&[files, &[("docs/index.md", "")]].concat());
    let project = Projects::find(&files, &[]).main;
    let url = main_url(project.as_ref(), None, None).or_else(|| stated_url(project.as_ref(), &files));
    let location = Location::new(url.as_ref(), project.as_ref(), &files);
    for (url, expected) in rows {
        let url = format!("https://{url}");
        let page = location.address_of(&url.parse().unwrap()).map_or("-".to_owned(), |address| address.page);
        assert_eq!(format!("{}{page}", if location.follows_releases(&url) { "~" } else { "" }), *expected, "{url}");
    }
}

const SITE: (&str, &str) = ("mkdocs.yml", "site_name: Kiln");

#[test]
fn read_the_docs_has_aliases_and_versions() {
    let rows = [
        ("kiln.readthedocs.io/en/latest/a/", "a/"),
        ("kiln.rtfd.io/en/latest/a/", "a/"),
        ("kiln.readthedocs.org/en/stable/a/", "~a/"),
        ("kiln.readthedocs.io/page/a/", "~a/"),
        ("oven.readthedocs.io/en/latest/a/", "-"),
    ];
    for url in ["kiln.rtfd.io", "kiln.readthedocs.io/en/stable/", "kiln.readthedocs.io/en/latest/intro.html"] {
        check(&[SITE, ("pyproject.toml", &format!("project.urls.Documentation = 'https://{url}'"))], &rows);
    }
    let configured = ("mkdocs.yml", "site_name: Kiln\nsite_url: https://kiln.readthedocs.io/en/stable/");
    check(&[configured], &[&rows[..], &[("kiln.readthedocs.io/en/1.2/a/", "-")]].concat());
}

#[test]
fn under_mike_the_latest_version_is_a_release() {
    let site = ("mkdocs.yml", "site_name: Kiln\nsite_url: https://e.org/k/\nextra: {version: {provider: mike}}");
    check(&[site], &[("e.org/k/latest/a/", "~a/"), ("e.org/k/dev/a/", "a/"), ("e.org/k/a/", "~a/")]);
    check(&[site, ("docs/dev/a.md", "")], &[("e.org/k/dev/a/", "~dev/a/")]);
}

#[test]
fn a_domain_file_comes_before_the_metadata() {
    let metadata = ("setup.cfg", "project_urls =\n    Documentation = https://old.org/\n");
    check(&[SITE, metadata], &[("old.org/a/", "a/")]);
    check(
        &[SITE, ("pyproject.toml", "tool.flit.metadata.urls.Documentation = 'https://old.org'")],
        &[("old.org/a/", "a/")],
    );
    check(&[SITE, metadata, ("docs/CNAME", "\u{feff}new.org\r\n")], &[("new.org/a/", "a/"), ("old.org/a/", "-")]);
}

#[test]
fn a_home_page_counts_only_at_an_address_for_docs() {
    for (home, expected) in [("acme.github.io/kiln", "a/"), ("acme.org", "-"), ("github.com/acme/kiln", "-")] {
        let package = format!(r#"{{"homepage": "https://{home}"}}"#);
        check(&[SITE, ("package.json", &package)], &[(&format!("{home}/a/"), expected)]);
    }
}
