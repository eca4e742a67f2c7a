use super::*;
use crate::analysis::links::{Hosting, RepositoryUrls};
use crate::analysis::site::Site;

#[test]
fn a_slip_in_the_url_of_an_issue_leads_nowhere() {
    let with = |path: &str| {
        let case = Case::without_build().file("Cargo.toml", "repository = \"https://github.com/acme/kiln\"\n");
        case.add("NEWS.md", &format!("See [it](https://github.com/acme/kiln/{path}).\n"))
    };
    for (written, meant) in
        [("issue/7", "issues/7"), ("pr/7#top", "pull/7#top"), ("issues/7]", "issues/7"), ("7", "issues/7")]
    {
        let finding =
            format!("new NEWS.md:1 https://github.com/acme/kiln/{written}, fix https://github.com/acme/kiln/{meant}");
        with(written).check(&["fail", &finding]);
    }
    let garbled = |name: &str| {
        let case = Case::without_build().file("Cargo.toml", "repository = \"https://github.com/acme/kiln\"\n");
        case.add("NEWS.md", &format!("[it](https://gihub.com/acme/{name}/issues)\n")).report().new.len()
    };
    assert_eq!([garbled("kiln"), garbled("wheel")], [1, 0]);
    for sound in ["issues/7", "pulls/7", "pull/7.diff", "issues?q=is", "releases/latest", "sponsors"] {
        with(sound).check(&["pass"]);
    }
}

#[test]
fn a_stray_sign_at_the_end_of_an_address_is_no_placeholder() {
    let with = |url: &str| Case::without_build().file("a.md", "").add("README.md", &format!("[a]({url})\n")).report();
    assert_eq!([with("a.md>").new.len(), with("a/<name>").new.len()], [1, 0]);
}

#[test]
fn a_malformed_url_is_dead_whichever_site_it_names() {
    let case = |text: &str| with_mkdocs().file("mkdocs.yml", MKDOCS).add("docs/a.md", text);
    case("[a](ttps://e.org/a)\n").check(&["fail", "new docs/a.md:1 ttps://e.org/a, fix https://e.org/a"]);
    case("The server rejects http://https://e.org/a as a URL.\n").check(&["pass"]);
}

#[test]
fn a_url_without_its_scheme_is_dead_unless_a_file_has_that_name() {
    let expected = |path: &str| format!("new {path}:1 www.e.org/a, fix https://www.e.org/a");
    let in_site = with_sphinx().file("docs/conf.py", CONF).add("docs/a.rst", "`a <www.e.org/a>`_\n");
    in_site.check(&["fail", &expected("docs/a.rst")]);
    let on_github = Case::without_build().add("README.md", "[a](www.e.org/a)\n");
    on_github.clone().check(&["fail", &expected("README.md")]);
    on_github.file("www.e.org/a", "").check(&["pass"]);
}

#[test]
fn a_version_is_misspelt_only_if_a_tag_has_its_other_spelling() {
    let fixes = |path: &str| {
        let case = Case::without_build().add("NEWS.md", &format!("[all](https://github.com/acme/kiln/{path})\n"));
        let mut urls = RepositoryUrls::new("https://github.com/acme/kiln", &["main"]);
        urls.revisions = ["v1.0.0", "v1.1.0", "1.1.0", "0.9.0", "v1.0"].map(String::from).into();
        let evidence =
            Evidence { hosting: Hosting { repository: Some(urls), ..Hosting::default() }, ..case.evidence() };
        let new = pipeline::compare(&evidence, case.sources().as_ref()).report.new;
        let fixes = new.into_iter().map(|finding| finding.suggestion.unwrap().target);
        fixes.map(|url| url.replace("https://github.com/acme/kiln/", "")).collect::<Vec<_>>()
    };
    assert_eq!(fixes("releases/tag/1.0.0"), ["releases/tag/v1.0.0"]);
    assert_eq!(fixes("blob/v0.9.0/README.md#use"), ["blob/0.9.0/README.md#use"]);
    assert_eq!(fixes("compare/1.0.0...1.2.0"), ["compare/v1.0.0...v1.2.0"]);
    assert_eq!(fixes("compare/1.0.0...HEAD"), ["compare/v1.0.0...HEAD"]);
    for sound in ["compare/0.9.0...v1.0.0", "compare/v1.1.0...v1.2.0", "releases/tag/1.1.0", "tree/1.0/docs"] {
        assert_eq!(fixes(sound), [""; 0], "{sound}");
    }
}

#[test]
fn a_built_page_shows_no_trace_of_some_slips() {
    let new_in = |text: &str, link: &str| {
        let case = with_sphinx().file("docs/conf.py", CONF).add("docs/a.rst", text);
        let front = ("index.html", "<h1>Kiln</h1><p>It gets hot.</p>");
        let page = format!("<p>See <a href=\"{link}\">it</a>.</p>");
        let (base_site, head_site) = (Some(Site::of(&[front])), Some(Site::of(&[front, ("a.html", &page)])));
        let report = pipeline::compare(&Evidence { base_site, head_site, ..case.evidence() }, case.sources().as_ref());
        outline(&report.report)
    };
    let with_odd_scheme = new_in("See `it <ttps://e.org>`_.\n", "ttps://e.org");
    assert_eq!(with_odd_scheme, ["fail", "new docs/a.rst:1 ttps://e.org, fix https://e.org"]);
    assert_eq!(new_in("See `it <Gas kilns>`_.\n", "Gaskilns"), ["fail", "new docs/a.rst:1 Gas kilns"]);
}

fn in_readme(url: &str) -> String {
    let case = with_mkdocs().file("mkdocs.yml", &format!("{MKDOCS}repo_url: https://github.com/acme/kiln\n"));
    let case = case.file("NEWS.md", "# News\n").file("docs/guide/cones.md", "# Cones\n").file("docs/admin.md", "");
    let report = case.add("README.md", &format!("[a]({url})\n")).report();
    match report.new.first() {
        Some(finding) => finding.suggestion.as_ref().map_or("no fix".to_owned(), |fix| fix.target.clone()),
        None => "pass".to_owned(),
    }
}

#[test]
fn a_url_that_works_only_for_its_author_is_dead_if_it_names_an_own_file_or_page() {
    assert_eq!(in_readme("file:///home/ada/kiln/docs/guide/cones.md#cones"), "docs/guide/cones.md#cones");
    assert_eq!(in_readme("http://NEWS.md"), "NEWS.md");
    for url in ["http://localhost:8000/guide/cones/", "http://127.0.0.1:8000/kiln/guide/cones/"] {
        assert_eq!(in_readme(url), "https://acme.example/kiln/guide/cones/");
    }
    let sound =
        ["file:///etc/hosts", "https://obsidian.md", "http://localhost:8000/admin/", "http://localhost:80/a/b/"];
    assert_eq!(sound.map(in_readme), ["pass"; 4]);
}

#[test]
fn a_url_of_the_repository_needs_its_whole_name_and_a_branch() {
    for front in ["kiln/blob/main", "acme/blob/main", "acme/kiln.git/blob/main"] {
        let meant = "https://github.com/acme/kiln/blob/main/NEWS.md";
        assert_eq!(in_readme(&format!("https://github.com/{front}/NEWS.md")), meant);
    }
    let raw = "https://raw.githubusercontent.com/acme/kiln";
    assert_eq!(in_readme(&format!("{raw}/blob/main/NEWS.md")), format!("{raw}/main/NEWS.md"));
    assert!(in_readme("https://github.com/acme/kiln/blob/NEWS.md").ends_with("/NEWS.md"));
    assert_eq!(["https://github.com/acme/tree", "https://github.com/acme/kiln/tree/docs"].map(in_readme), ["pass"; 2]);
}

#[test]
fn a_file_must_exist_by_whichever_way_a_link_reaches_it() {
    for front in ["../../blob/main", "https://colab.research.google.com/github/acme/kiln/blob/main"] {
        assert_eq!(in_readme(&format!("{front}/NEWS.md")), "pass");
        assert_ne!(in_readme(&format!("{front}/gone.ipynb")), "pass");
    }
    assert_ne!(in_readme(r"docs\gone.md"), "pass");
}

#[test]
fn an_empty_link_gets_a_fix_only_if_its_text_is_a_url() {
    let fix = |text: &str| {
        let case = with_mkdocs().file("mkdocs.yml", MKDOCS);
        let case = case.edit("docs/a.md", "Docs: [it](https://acme.example/kiln/)\n", &format!("Docs: [{text}]()\n"));
        case.report().new.remove(0).suggestion.and_then(|fix| fix.replacement)
    };
    assert_eq!(fix("https://e.org").as_deref(), Some("[https://e.org](https://e.org)"));
    assert_eq!(fix("it"), None);
}

#[test]
fn a_version_with_a_typo_is_dead_on_the_own_site() {
    let case =
        |host| with_sphinx().file("docs/conf.py", CONF).add("README.md", &format!("<https://{host}/en/lastest/>\n"));
    let finding = "new README.md:1 https://kiln.example/en/lastest/, fix https://kiln.example/en/latest/";
    case("kiln.example").check(&["fail", finding]);
    case("oven.example").check(&["pass"]);
}

#[test]
fn a_url_without_a_branch_is_dead_below_any_folder_of_the_repository() {
    assert_eq!(in_readme("https://github.com/acme/kiln/docs/gone.yml"), "no fix");
    assert_eq!(in_readme("https://github.com/acme/kiln/novelty/page"), "pass");
}

#[test]
fn a_link_to_a_pages_source_is_a_mistake_even_with_too_many_steps_up() {
    for settings in ["", CONF] {
        let case = with_sphinx().file("docs/conf.py", settings).file("docs/firing.rst", FIRING);
        let report = case.add("docs/a.rst", "See `firing <../firing.rst>`_.\n").report();
        assert_eq!(report.new.len(), 1, "{settings}");
    }
}

#[test]
fn only_the_full_urls_in_a_template_for_new_projects_are_judged() {
    let readme = "[Setup](setup.md) and <https://kiln.example/en/latest/firing.html>\n";
    let case = with_sphinx().file("docs/conf.py", CONF).file("{{name}}/README.md", readme);
    let report = case.delete("docs/firing.rst", FIRING).delete("{{name}}/setup.md", "# Setup\n").report();
    let targets: Vec<_> = report.new.iter().filter_map(|finding| finding.target.as_deref()).collect();
    assert_eq!(targets, ["https://kiln.example/en/latest/firing.html"]);
}

#[test]
fn a_whole_link_in_place_of_an_address_leads_nowhere() {
    let pasted = "[https://e.org/a](https://e.org/a)";
    let case = Case::without_build().add("README.md", &format!("See [it]({pasted}).\n"));
    case.check(&["fail", &format!("new README.md:1 {pasted}, fix https://e.org/a")]);
}
