use super::*;
use crate::analysis::site::Site;

#[test]
fn read_the_docs_adds_no_ending_to_a_label_that_is_named_like_a_page() {
    let site = || with_sphinx().file("docs/conf.py", "").file("docs/firing.rst", &format!(".. _firing:\n\n{FIRING}"));
    let (hosted, link) = (|| site().file(".readthedocs.yaml", "version: 2\n"), "See `it <firing>`_.\n");
    hosted().add("docs/a.rst", link).check(&["fail", "new docs/a.rst:1 firing, fix :ref:`it <firing>`"]);
    hosted().file("docs/a.rst", link).add("docs/b.rst", "More.\n").check(&["pass"]);
    site().add("docs/a.rst", link).check(&["pass"]);
}

/// The README has links to three pages below `root`, and the change removes one of those pages.
fn with_links_below(root: &str) -> Report {
    with_links_and_file(root, ".readthedocs.yaml")
}

fn with_links_and_file(root: &str, file: &str) -> Report {
    let readme = ["cones", "vents", "firing"].map(|page| format!("<{root}{page}.html>\n")).concat();
    let case = with_sphinx().file("docs/conf.py", CONF).file(file, "").file("README.md", &readme);
    let case = case.file("pyproject.toml", "repository = \"https://github.com/acme/kiln\"\n");
    case.file("docs/cones.rst", "").file("docs/vents.rst", "").delete("docs/firing.rst", FIRING).report()
}

#[test]
fn the_site_has_further_addresses_that_show_the_same_commit() {
    for root in [
        "www.kiln.example/en/latest",
        "kiln.readthedocs.io/en/latest",
        "kiln.github.io/latest",
        "acme.github.io/kiln/main",
    ] {
        assert_eq!(with_links_below(&format!("https://{root}/")).new.len(), 1, "{root}");
    }
    assert_eq!(with_links_below("https://kiln.readthedocs.io/en/stable/").uncertain.len(), 1);
    assert_eq!(with_links_and_file("https://kiln.github.io/latest/", "netlify.toml").uncertain.len(), 1);
    for root in
        ["oven.readthedocs.io/en/latest", "old.kiln.example", "kiln.example/de/latest", "acme.github.io/kiln/next"]
    {
        let report = with_links_below(&format!("https://{root}/"));
        assert_eq!((report.new.len(), report.uncertain.len()), (0, 0), "{root}");
    }
}

#[test]
fn a_url_with_no_version_gets_no_fix_that_leads_to_another_page() {
    let case =
        Case::new(sphinx(&[]), sphinx(&[])).file("docs/conf.py", "html_baseurl = 'https://kiln.readthedocs.io/'");
    let cones = "Cones\n-----\n\nA cone bends at a known heat.\n";
    case.edit("docs/index.rst", &format!("Kiln\n====\n\n{cones}"), "Kiln\n====\n")
        .add("docs/firing.rst", &format!("Firing\n======\n\n{cones}"))
        .file("README.md", "<https://kiln.readthedocs.io/#cones>\n")
        .check(&["fail", "new README.md:1 https://kiln.readthedocs.io/#cones, cause docs/index.rst:4"]);
}

#[test]
fn a_new_link_to_the_released_version_needs_its_page_in_the_built_site() {
    let case =
        with_sphinx().file("docs/conf.py", CONF).add("README.md", "<https://kiln.example/en/stable/gone.html>\n");
    assert_eq!(case.report().verdict, Verdict::Pass);
    let site = || Some(Site::of(&[("index.html", "<h1>Kiln</h1><p>It gets hot.</p>")]));
    let evidence = Evidence { base_site: site(), head_site: site(), ..case.evidence() };
    assert_eq!(pipeline::compare(&evidence, case.sources().as_ref()).report.new.len(), 1);
}

fn on_read_the_docs() -> Case {
    with_sphinx().file("docs/conf.py", CONF).file(".readthedocs.yaml", "version: 2\n").file("docs/firing.rst", FIRING)
}

#[test]
fn read_the_docs_adds_no_ending() {
    let url = "https://kiln.example/en/latest/firing";
    on_read_the_docs()
        .add("README.md", &format!("<{url}#firing>\n"))
        .check(&["fail", &format!("new README.md:1 {url}#firing, fix {url}.html#firing")]);
    let relative = |case: Case| case.add("docs/a.rst", "See `it <firing>`_.\n");
    relative(on_read_the_docs()).check(&["fail", "new docs/a.rst:1 firing, fix firing.html"]);
    let with_previews_only = with_sphinx().file("docs/conf.py", "html_baseurl = 'https://acme.github.io/kiln/'");
    relative(with_previews_only.file(".readthedocs.yaml", "").file("docs/firing.rst", FIRING)).check(&["pass"]);
}

#[test]
fn read_the_docs_adds_a_version_only_for_the_front_page() {
    let url = "https://kiln.example/firing.html";
    let case = on_read_the_docs().add("README.md", &format!("<https://kiln.example/> <{url}>\n"));
    case.check(&["fail", &format!("new README.md:1 {url}, fix https://kiln.example/en/latest/firing.html")]);
    assert_eq!(case.file("NEWS.md", &format!("<{url}>\n")).report().verdict, Verdict::Pass);
}

#[test]
fn a_link_to_the_front_page_on_github_pages_gives_the_sites_path() {
    let case = with_mkdocs().file("mkdocs.yml", "site_name: Kiln\nrepo_url: https://github.com/acme/kiln\n");
    let case = case.file("README.md", "<https://acme.github.io/kiln/>\n").file("docs/cones.md", "# Cones\n");
    let report = case.add("docs/a.md", "[Cones](/cones/)\n").report();
    assert_eq!(outline(&report), ["pass", "uncertain docs/a.md:1 /cones/, fix /kiln/cones/"]);
}

#[test]
fn an_address_with_the_name_and_five_working_pages_may_have_nearly_as_many_dead_links() {
    let new_with_dead = |dead: usize| {
        let pages = ["bisque", "cones", "glazes", "shelves", "vents"];
        let names = pages.map(String::from).into_iter().chain((0..dead).map(|number| format!("gone{number}")));
        let news: String = names.map(|name| format!("<https://acme.example/kiln/{name}.html>\n")).collect();
        let case = with_sphinx().file("docs/conf.py", "").file("NEWS.md", &news);
        let case = case.file("pyproject.toml", "repository = \"https://github.com/acme/kiln\"\n");
        let case = pages[1..].iter().fold(case, |case, page| case.file(&format!("docs/{page}.rst"), ""));
        case.delete("docs/bisque.rst", FIRING).report().new.len()
    };
    assert_eq!([new_with_dead(4), new_with_dead(5)], [1, 0]);
}
