//! Whole comparisons of small sites, built by a generator that passes links on unchecked.

use std::io::Write;

use crate::analysis::model::finding::Report;
use crate::analysis::pipeline::{self, Evidence};
use crate::analysis::site::{Site, SiteFile};
use crate::analysis::testing::{Case, outline};
use crate::analysis::text::regex;

type FileTexts<'a> = [(&'a str, &'a str)];

const INDEX: (&str, &str) = ("content/index.md", "# Kiln\n\nWelcome.\n");

/// `content/a/b.md` becomes `a/b/index.html`, with `layout.html` below it, unless it says `draft: true`.
fn build(sources: &FileTexts<'_>) -> Vec<(String, String)> {
    let layout = sources.iter().find(|(path, _)| *path == "layout.html").map_or("", |(_, text)| text);
    let pages = sources.iter().filter(|(_, text)| !text.contains("draft: true")).filter_map(|(path, text)| {
        let name = path.strip_prefix("content/")?.strip_suffix(".md")?;
        let text = regex!(r"(?s)```.*?```").replace_all(text, "");
        let text = regex!(r"(?m)^#+ (.*)").replace_all(&text, |found: &regex::Captures<'_>| {
            format!("<h2 id='{}'>{}</h2>", found[1].to_lowercase().replace(' ', "-"), &found[1])
        });
        let text = regex!(r"\[(.*?)\]\((.*?)\)").replace_all(&text, "<a href='$2'>$1</a>");
        Some((format!("{name}/index.html").replace("index/", ""), format!("{text}{layout}")))
    });
    pages.collect()
}

struct SiteCase<'a> {
    case: Case,
    sources: [Vec<(&'a str, &'a str)>; 2],
    /// Pages that no source accounts for. An empty one takes a built page away.
    extra: [Vec<(&'a str, &'a str)>; 2],
}

impl<'a> SiteCase<'a> {
    /// A file that only the base has is renamed to the first file that only the head has, if their texts are equal.
    fn new(both: &FileTexts<'a>, before: &FileTexts<'a>, after: &FileTexts<'a>) -> Self {
        let mut case = both.iter().fold(Case::default(), |case, (path, text)| case.file(path, text));
        let mut added = after.to_vec();
        for &old in before {
            let successor = added.iter().position(|new| new.0 == old.0).or(added.iter().position(|new| new.1 == old.1));
            case = match successor {
                Some(position) => case.rename(old, added.remove(position)),
                None => case.delete(old.0, old.1),
            };
        }
        let case = added.iter().fold(case, |case, (path, text)| case.add(path, text));
        Self { case, sources: [before, after].map(|own| [both, own].concat()), extra: Default::default() }
    }

    fn with_pages(self, base: &FileTexts<'a>, head: &FileTexts<'a>) -> Self {
        Self { extra: [base.to_vec(), head.to_vec()], ..self }
    }

    fn sites_alone(self) -> Self {
        Self { case: self.case.without_patch().without_sources(), ..self }
    }

    fn report(&self) -> Report {
        self.report_at(Some("https://docs.example.org/kiln/"))
    }

    fn report_at(&self, site_url: Option<&str>) -> Report {
        let [base_site, head_site] = [0, 1].map(|side| {
            let built = build(&self.sources[side]);
            let mut files: Vec<_> = built.iter().map(|(path, html)| (&**path, &**html)).collect();
            files.retain(|(path, _)| self.extra[side].iter().all(|(other, _)| other != path));
            files.extend(self.extra[side].iter().filter(|(_, html)| !html.is_empty()));
            Some(Site::of(&files))
        });
        let mut evidence =
            Evidence { base: Vec::new(), head: Vec::new(), base_site, head_site, ..self.case.evidence() };
        evidence.config.site_url = site_url.map(|url| url.parse().unwrap());
        pipeline::compare(&evidence, self.case.sources().as_ref()).report
    }

    /// The report's outline, then what it lists as removed.
    #[track_caller]
    fn check(&self, expected: &[&str]) {
        let report = self.report();
        let removed = report
            .removed
            .iter()
            .map(|it| format!("removed {} to {}", it.target, it.moved_to.as_deref().unwrap_or("none")));
        assert_eq!(outline(&report).into_iter().chain(removed).collect::<Vec<_>>(), expected, "{:#?}", report.notes);
    }
}

#[test]
fn a_reworded_heading_breaks_the_link_and_not_the_sample_above_it() {
    let faq = ("content/faq.md", "```\n[a](../setup/#wiring)\n```\n[a](../setup/#wiring)\n");
    let [before, after] = ["# Setup\n## Wiring\nRed to red.\n", "# Setup\n## Cables\nRed to red.\n"]
        .map(|text| [("content/setup.md", text)]);
    SiteCase::new(&[INDEX, faq], &before, &after).check(&[
        "fail",
        "new content/faq.md:4 ../setup/#wiring, cause content/setup.md:2, fix ../setup/#cables",
        "removed setup/#wiring to setup/#cables",
    ]);
}

#[test]
fn a_section_that_replaces_another_is_no_fix() {
    let faq = ("content/faq.md", "[a](../setup/#wiring)\n");
    let [before, after] = ["# Setup\nFirst.\n## Wiring\nRed.\n", "# Setup\nFirst.\n## Shelves\nThree.\n"]
        .map(|text| [("content/setup.md", text)]);
    let new = "new content/faq.md:1 ../setup/#wiring, cause content/setup.md:3";
    SiteCase::new(&[INDEX, faq], &before, &after).check(&["fail", new, "removed setup/#wiring to none"]);
}

#[test]
fn a_footer_on_every_page_is_one_finding_in_its_template() {
    let both = [INDEX, ("content/faq.md", "# FAQ\n"), ("layout.html", "<hr>\n<a href='/kiln/about/'>About</a>\n")];
    let change = SiteCase::new(&both, &[("content/about.md", "# Us\n")], &[("content/team.md", "# Us\n")]);
    let new = "new layout.html:2 /kiln/about/, cause content/about.md, fix /kiln/team/";
    change.check(&["fail", new, "removed about/ to team/"]);
    change.sites_alone().check(&["fail", "new ? /kiln/about/, fix /kiln/team/", "removed about/ to team/"]);
}

#[test]
fn a_new_page_is_not_blamed_for_the_old_footer_but_for_its_own_link_to_the_same_target() {
    let both = [INDEX, ("layout.html", "<a href='/kiln/gone/'></a><a href='imprint/'></a>")];
    let change = SiteCase::new(&both, &[], &[("content/faq.md", "# FAQ\n")]);
    change.check(&["pass"]);
    assert_eq!(change.report().unchanged, 2);
    change.sites_alone().check(&["pass"]);
    SiteCase::new(&both, &[], &[("content/faq.md", "[a](../gone/)\n")])
        .check(&["fail", "new content/faq.md:1 ../gone/"]);
}

#[test]
fn a_moved_page_breaks_its_working_link_and_keeps_its_broken_one() {
    let text = "# Setup\n[a](../faq/) [b](../gone/) [c](#gone)\n";
    SiteCase::new(
        &[INDEX, ("content/faq.md", "# FAQ\n")],
        &[("content/setup.md", text)],
        &[("content/guide/setup.md", text)],
    )
    .check(&[
        "fail",
        "new content/guide/setup.md:2 ../faq/, cause content/setup.md, fix ../../faq/",
        "removed setup/ to guide/setup/",
    ]);
}

#[test]
fn an_old_broken_link_that_moves_to_another_page_is_neither_new_nor_fixed() {
    let before = [("content/a.md", "# A\nSee [x](/kiln/gone/).\n"), ("content/b.md", "# B\n")];
    let after = [("content/a.md", "# A\n"), ("content/b.md", "# B\nRead [x](/kiln/gone/).\n")];
    SiteCase::new(&[INDEX], &before, &after).check(&["pass"]);
}

#[test]
fn an_old_broken_anchor_stays_old_when_its_link_follows_a_rewritten_page() {
    let before = [("content/a.md", "[x](../hooks/#gone)\n"), ("content/hooks.md", "# Hooks\nOld.\n")];
    let after = [("content/a.md", "[x](../events/#gone)\n"), ("content/events.md", "# Events\nNew.\n")];
    SiteCase::new(&[INDEX], &before, &after).check(&["pass", "removed hooks/ to none"]);
}

#[test]
fn repairing_an_anchor_hides_no_break_of_its_namesake_in_another_page() {
    let both = [INDEX, ("content/setup.md", "# Setup\n## Use\n"), ("content/faq.md", "# FAQ\n")];
    let before = [("content/a.md", "[x](../setup/#usage)\n\ntext\n")];
    let after = [("content/a.md", "[x](../setup/#use)\n\ntext\n\n[y](../faq/#usage)\n")];
    SiteCase::new(&both, &before, &after).check(&[
        "fail",
        "new content/a.md:5 ../faq/#usage",
        "fixed content/a.md:1 ../setup/#usage",
    ]);
}

#[test]
fn of_two_like_links_the_written_one_is_new_and_a_repair_hides_no_break() {
    let before = [("content/a.md", "[x](../gone/)\n\ntext\n\n[y](../lost/)\n")];
    let after = [("content/a.md", "[x](../gone/)\n\ntext\n\n[z](../gone/)\n")];
    SiteCase::new(&[INDEX], &before, &after).check(&[
        "fail",
        "new content/a.md:5 ../gone/",
        "fixed content/a.md:5 ../lost/",
    ]);
}

#[test]
fn a_mistyped_link_gets_the_one_address_near_it() {
    let setup = ("content/guide/setup.md", "# Setup\n## Wiring\n");
    for (written, meant) in [
        ("../guide/setup/#wirign", "../guide/setup/#wiring"),
        ("../guide/Setup/", "../guide/setup/"),
        ("guide/setup.md#wiring", "../guide/setup/#wiring"),
        ("/guide/setup/", "/kiln/guide/setup/"),
        ("https://docs.example.org/kiln/guide/steup/", "https://docs.example.org/kiln/guide/setup/"),
    ] {
        let new = format!("new content/faq.md:1 {written}, fix {meant}");
        SiteCase::new(&[INDEX, setup], &[], &[("content/faq.md", &format!("[a]({written})\n"))]).check(&["fail", &new]);
    }
}

#[test]
fn a_link_that_nobody_wrote_is_uncertain() {
    let page = [("faq/index.html", "<h1>FAQ</h1><a href='/kiln/de/faq/'>Deutsch</a>")];
    SiteCase::new(&[INDEX], &[], &[("content/faq.md", "# FAQ\n")])
        .with_pages(&[], &page)
        .check(&["pass", "uncertain ? /kiln/de/faq/"]);
}

#[test]
fn a_link_that_breaks_only_in_a_summary_is_uncertain() {
    let list = [("news/index.html", "<a href='#details'>below</a>")];
    let change = SiteCase::new(&[INDEX], &[], &[("content/news/first.md", "See [below](#details).\n## Details\n")]);
    change.with_pages(&[], &list).check(&["pass", "uncertain content/news/first.md:1 #details"]);
}

#[test]
fn a_page_for_printing_adds_no_links_and_no_anchors() {
    let print = |html| [("print.html", html)];
    let pages =
        [print("<h1 id=a>A</h1><h1 id=b>B</h1><a href='#b'>"), print("<h1 id=a>A</h1><h1 id=c>C</h1><a href='#b'>")];
    SiteCase::new(&[INDEX], &[], &[]).with_pages(&pages[0], &pages[1]).check(&["pass"]);
    let one_page = [("_print/faq/index.html", "<h1>FAQ</h1><a href='../setup/'>")];
    SiteCase::new(&[INDEX], &[], &[]).with_pages(&[], &one_page).check(&["pass"]);
}

#[test]
fn the_generators_settings_tell_which_of_two_sources_a_page_is_from() {
    let old_site = ("old/questions.md", "---\npermalink: /faq/\n---\n# FAQ\n[a](../gone/)\n");
    let both = [INDEX, ("mkdocs.yml", "site_name: Kiln\ndocs_dir: content\n"), old_site];
    let report = SiteCase::new(&both, &[], &[("content/faq.md", "# FAQ\n[a](../gone/)\n")]).report();
    assert_eq!(outline(&report), ["fail", "new content/faq.md:2 ../gone/"]);
}

#[test]
fn a_link_on_a_page_that_is_a_symbolic_link_is_placed_in_the_file_at_the_top() {
    let case =
        Case::default().file("menu.yml", "- News: news.md\n").edit("HELP.md", "# Help\n", "# Help\n[a](NEWS.md)\n");
    let mut sources = case.file("NEWS.md", "").file(INDEX.0, INDEX.1).sources().unwrap();
    sources.add_name("content/help.md".to_owned());
    let site = |help| Some(Site::of(&[("index.html", "<h1>Kiln</h1>Welcome."), ("help/index.html", help)]));
    let patch = Case::default().edit("HELP.md", "# Help\n", "# Help\n[a](NEWS.md)\n").evidence().patch;
    let (base_site, head_site) = (site("<h1>Help</h1>"), site("<h1>Help</h1><a href='NEWS.md'>a</a>"));
    let report =
        pipeline::compare(&Evidence { base_site, head_site, patch, ..Evidence::default() }, Some(&sources)).report;
    assert_eq!(outline(&report)[1..].iter().map(|line| &line[..13]).collect::<Vec<_>>(), ["new HELP.md:2"]);
}

#[test]
fn only_anchors_that_someone_would_link_to_are_listed_as_removed() {
    let kept = "<h1 id=usage>Usage</h1><p>Text.";
    let lost = "<h2 id=usage-1>Usage</h2>a<h2 id=id3>B</h2>b<h2 id=python-3>Python 3</h2>c<dt id=kiln.soak>soak</dt>\
                <span id=index-0></span>d<li id=fn:why>e<input id=tab><div id=cb12>f";
    let before = format!("{kept}{lost}");
    let expected = ["pass", "removed api.html#kiln.soak to none", "removed api.html#python-3 to none"];
    SiteCase::new(&[INDEX], &[], &[]).with_pages(&[("api.html", &before)], &[("api.html", kept)]).check(&expected);
}

#[test]
fn a_missing_page_is_a_finding_if_the_patch_explains_it_and_else_a_dead_build() {
    let (faq, setup) = (("content/faq.md", "[a](../setup/)\n"), ("content/setup.md", "# Setup\n"));
    let drafted = SiteCase::new(&[INDEX, faq], &[setup], &[("content/setup.md", "draft: true\n# Setup\n")]);
    drafted.check(&["fail", "new content/faq.md:1 ../setup/, cause content/setup.md", "removed setup/ to none"]);
    let died = SiteCase::new(&[INDEX, faq, setup], &[("layout.html", "a\n")], &[("layout.html", "b\n")]);
    died.with_pages(&[], &[("setup/index.html", "")]).check(&["inconclusive"]);
    SiteCase::new(&[INDEX], &[], &[]).with_pages(&[("index.html", "")], &[]).check(&["inconclusive"]);
}

#[test]
fn a_redirect_that_leads_nowhere_is_placed_in_its_file() {
    let rules = "/old /kiln/setup/ 301\n";
    let (built, both) = ([("_redirects", rules)], [INDEX, ("static/_redirects", rules)]);
    let change = SiteCase::new(&both, &[("content/setup.md", "# Setup\n")], &[("content/start.md", "# Setup\n")]);
    let new = "new static/_redirects:1 /kiln/setup/, cause content/setup.md, fix /kiln/start/";
    change.with_pages(&built, &built).check(&["fail", new, "removed setup/ to start/"]);
}

#[test]
fn a_link_that_loses_the_sites_path_with_its_page_is_broken_unless_the_change_wrote_it() {
    let (old, new) = (("content/setup.md", "# Setup\n"), ("content/start.md", "# Setup\n"));
    let faq = ("content/faq.md", "[a](/setup/)\n");
    let with_path = [("faq/index.html", "<a href='/kiln/setup/'>a</a>")];
    SiteCase::new(&[INDEX, faq], &[old], &[new]).with_pages(&with_path, &[]).check(&[
        "fail",
        "new content/faq.md:1 /setup/, cause content/setup.md, fix /start/",
        "removed setup/ to start/",
    ]);
    SiteCase::new(&[INDEX], &[old, ("content/faq.md", "[a](../setup/)\n")], &[faq]).check(&[
        "pass",
        "uncertain content/faq.md:1 /setup/, cause content/setup.md",
        "removed setup/ to none",
    ]);
}

#[test]
fn a_new_link_to_a_static_file_that_git_ignores_is_uncertain() {
    let both = [INDEX, ("static/site.css", "a {}\n"), (".gitignore", "/static/logos/\nbuild\n")];
    SiteCase::new(&both, &[], &[("content/faq.md", "[a](/kiln/logos/a.svg)\n[b](/kiln/build/)\n")]).check(&[
        "fail",
        "new content/faq.md:2 /kiln/build/",
        "uncertain content/faq.md:1 /kiln/logos/a.svg",
    ]);
}

#[test]
fn a_liquid_link_is_placed_although_commonmark_takes_it_for_code() {
    let faq = ("content/faq.md", "# FAQ\n\n    [a]({% link guide/gone.md %})\n");
    let page = [("faq/index.html", "<h1>FAQ</h1><a href='/kiln/guide/gone/'>a</a>")];
    SiteCase::new(&[INDEX], &[], &[faq]).with_pages(&[], &page).check(&["fail", "new content/faq.md:3 guide/gone.md"]);
}

#[test]
fn antoras_references_are_placed_whether_or_not_they_resolve() {
    let index = ("modules/ROOT/pages/index.adoc", "= Kiln\n\nSee xref:care:firing.adoc#soak[].\n");
    let both = [index, ("antora.yml", "name: kiln\nversion: ~\n")];
    let firing = |text| [("modules/care/pages/firing.adoc", text)];
    let (before, after) = (firing("= Firing\n\n[#soak]\n== Soak\n"), firing("= Firing\n\n[#hold]\n== Soak\n"));
    let linking = ("kiln/index.html", "<title>Kiln</title><a href='care/firing.html#soak'>Soak</a>");
    let [old, new] = ["<title>Firing</title><h2 id='soak'>Soak</h2>", "<title>Firing</title><h2 id='hold'>Soak</h2>"]
        .map(|html| [linking, ("kiln/care/firing.html", html)]);
    let findings = |change: SiteCase<'_>| outline(&change.report());
    assert_eq!(
        findings(SiteCase::new(&both, &before, &after).with_pages(&old, &new))[1],
        "new modules/ROOT/pages/index.adoc:3 care:firing.adoc#soak, cause modules/care/pages/firing.adoc:3, \
         fix care:firing.adoc#hold"
    );
    let unresolved = [("kiln/index.html", "<title>Kiln</title><a href='#care:firing.adoc#soak'>Soak</a>")];
    let found = findings(SiteCase::new(&both, &before, &[]).with_pages(&old, &unresolved));
    assert!(found[1].contains(" modules/ROOT/pages/index.adoc:3 care:firing.adoc#soak"), "{found:?}");
}

#[test]
fn asciidocs_reference_within_a_page_is_placed() {
    let text = |id| format!("= Firing\n\nA soak, as in <<soak,this>>.\n\n[#{id}]\n== Soak\n");
    let html = |id| format!("<title>Firing</title><a href='#soak'>this</a><h2 id='{id}'>Soak</h2>");
    let (before, after, old, new) = (text("soak"), text("hold"), html("soak"), html("hold"));
    let change = SiteCase::new(&[INDEX], &[("content/firing.adoc", &before)], &[("content/firing.adoc", &after)]);
    let report = change.with_pages(&[("firing.html", &old)], &[("firing.html", &new)]).report();
    assert_eq!(outline(&report), ["fail", "new content/firing.adoc:3 soak, cause content/firing.adoc:5, fix hold"]);
}

#[test]
fn an_id_with_a_slash_is_no_scripts_route_if_the_base_has_it() {
    let page =
        |id: &str| format!("<h2 id='{id}'>spin</h2><p>Turns a gear.</p><a href='#spin/2'>a</a><a href='#tag/a'>b</a>");
    let (old, new) = (page("spin/2"), page("spin/3"));
    let report = SiteCase::new(&[INDEX], &[], &[]).with_pages(&[("api.html", &old)], &[("api.html", &new)]).report();
    assert_eq!(outline(&report), ["fail", "new ? #spin/2, fix #spin/3"]);
}

#[test]
fn a_link_whose_page_goes_is_new_even_if_its_anchor_was_dead() {
    let both = [INDEX, ("content/faq.md", "[a](../setup/#gone)\n")];
    SiteCase::new(&both, &[("content/setup.md", "# Setup\n")], &[]).check(&[
        "fail",
        "new content/faq.md:1 ../setup/#gone, cause content/setup.md",
        "removed setup/ to none",
    ]);
}

#[test]
fn a_site_vouches_only_for_the_files_that_its_pages_come_from() {
    let both = [INDEX, ("hugo.toml", ""), ("notes/a.md", "[b](b.md)\n")];
    SiteCase::new(&both, &[("notes/b.md", "# B\n")], &[]).check(&["fail", "new notes/a.md:1 b.md, cause notes/b.md"]);
}

#[test]
fn a_page_whose_redirect_drops_anchors_is_not_removed() {
    let page = "<h1 id=jam>Jam</h1><h2 id=setting>Setting</h2><p>Boil it.";
    let head = [("jam.html", "<meta http-equiv=refresh content='0; url=jams.html'>"), ("jams.html", page)];
    SiteCase::new(&[INDEX], &[], &[]).with_pages(&[("jam.html", page)], &head).check(&["pass"]);
}

#[test]
fn a_site_that_only_a_script_draws_does_not_pass() {
    let shell = [("index.html", "<div id='app'></div><script src='app.js'></script>"), ("app.js", "draw()")];
    let report = SiteCase::new(&[], &[("a.txt", "One\n")], &[("a.txt", "Two\n")]).with_pages(&shell, &shell).report();
    assert_eq!(outline(&report), ["inconclusive"]);
    assert!(report.notes[0].contains("drawn by a script"), "{:#?}", report.notes);
}

#[test]
fn without_pages_in_the_base_a_link_that_the_change_writes_still_fails() {
    let added = |text| SiteCase::new(&[], &[], &[INDEX, ("content/faq.md", text)]);
    added("[a](../nowhere/)\n").check(&["fail", "new content/faq.md:1 ../nowhere/"]);
    added("[a](../)\n").check(&["inconclusive"]);
}

#[test]
fn the_packages_metadata_says_below_which_path_the_site_is_served() {
    let metadata = ("pyproject.toml", "project.urls.Documentation = 'https://acme.github.io/kiln/'\n");
    let case = SiteCase::new(&[INDEX, metadata, ("content/a.md", "# A\n")], &[], &[("content/b.md", "[a](/a/)\n")]);
    let expected = ["fail", "new content/b.md:1 /a/, fix /kiln/a/"];
    assert_eq!(outline(&case.report_at(None)), expected);

    // The generator did not know the path, so its error page links from the server's root.
    let style = "<link rel='stylesheet' href='/a.css'>";
    let (old, new) = (format!("{style}<a href='/a/'>A</a>"), format!("{style}<a href='/a/'>A</a><a href='/b/'>B</a>"));
    let case = case.with_pages(&[("404.html", &old), ("a.css", "p {}")], &[("404.html", &new), ("a.css", "p {}")]);
    assert_eq!(outline(&case.report_at(None)), expected);
}

#[test]
fn a_link_that_leaves_out_a_part_of_the_sites_path_is_dead() {
    let case = SiteCase::new(&[INDEX, ("content/a.md", "# A\n")], &[], &[("content/b.md", "[a](/book/a/)\n")]);
    let report = case.report_at(Some("https://acme.example/kiln/book/"));
    assert_eq!(outline(&report), ["fail", "new content/b.md:1 /book/a/, fix /kiln/book/a/"]);
}

#[test]
fn an_error_page_alone_is_no_site() {
    let pages = [("404.html", "<p>Not found</p>")];
    let case = SiteCase::new(&[], &[("a.txt", "One\n")], &[("a.txt", "Two\n")]).with_pages(&pages, &pages);
    case.check(&["inconclusive"]);
}

#[test]
fn the_name_of_a_page_is_not_removed_while_a_redirect_keeps_its_address() {
    let site = |name: &str, pages: &FileTexts<'_>| {
        let mut packed = flate2::write::ZlibEncoder::new(b"#\n#\n#\n#\n".to_vec(), flate2::Compression::fast());
        writeln!(packed, "{name} std:doc -1 {name}.html -").unwrap();
        let (bytes, mut site) = (packed.finish().unwrap(), Site::of(pages));
        site.add(SiteFile::read("objects.inv".to_owned(), || Ok(bytes.as_slice())).unwrap()).unwrap();
        Some(site)
    };
    let (index, page) = (("index.html", "<p>Kiln</p>"), "<h1>Setup</h1><p>Plug it in.</p>");
    let removed = |head: &FileTexts<'_>| {
        let (base_site, head_site) = (site("setup", &[index, ("setup.html", page)]), site("start", head));
        let report = pipeline::compare(&Evidence { base_site, head_site, ..Evidence::default() }, None).report;
        report.removed.into_iter().map(|removed| removed.target).collect::<Vec<_>>()
    };
    assert_eq!(removed(&[index, ("start.html", page)]), ["setup.html", "setup"]);
    let redirect = ("setup.html", "<meta http-equiv='refresh' content='0; url=start.html'>");
    assert_eq!(removed(&[index, ("start.html", page), redirect]), [""; 0]);
}

#[test]
fn the_base_of_the_error_page_gives_the_sites_path() {
    let case = SiteCase::new(&[INDEX, ("content/a.md", "# A\n")], &[], &[("content/b.md", "[a](/a/)\n")]);
    let error_page = [("404.html", "<base href='/kiln/'><h1 id='gone'><a href='#gone'>Not here</a></h1>")];
    let report = case.with_pages(&error_page, &error_page).report_at(None);
    assert_eq!(outline(&report), ["fail", "new content/b.md:1 /a/, fix /kiln/a/"]);
    assert_eq!(report.unchanged, 0);
}

#[test]
fn older_links_show_a_folder_that_another_tool_publishes() {
    let result = |older: &str| {
        let new = [("content/b.md", "[d](../api/d.html)\n")];
        let report = SiteCase::new(&[INDEX, ("content/a.md", older)], &[], &new).report_at(None);
        (report.new.len(), report.uncertain.len())
    };
    assert_eq!(result("[a](../api/a.html) [b](../api/b.html) [c](../api/c.html)\n"), (0, 1));
    assert_eq!(result("[a](../api/a.html) [b](../api/b.html)\n"), (1, 0));
}

#[test]
fn a_page_that_moves_and_gives_up_a_section_loses_the_link_to_that_section() {
    let rest = "# Setup\n\nSee [the wiring](#wiring).\n\nOpen the box.\n\nTake out the shelves.\n\nCount the screws.\n";
    let (whole, section) = (format!("{rest}\n## Wiring\n"), "## Wiring\n");
    let after = [("content/guide/first.md", rest), ("content/guide/second.md", section)];
    let mut case = SiteCase::new(&[INDEX], &[("content/setup.md", &whole)], &after);
    case.case = Case::default().file(INDEX.0, INDEX.1).rename(("content/setup.md", &whole), after[0]);
    case.case = case.case.add(after[1].0, after[1].1);
    assert_eq!(outline(&case.report())[0], "fail");
}

#[test]
fn a_file_that_moves_into_the_site_answers_for_the_links_that_worked_on_github() {
    let text = "# Tools\n\nRun [the script](/tools/fire.sh).\n";
    let both = [INDEX, ("tools/fire.sh", "true\n")];
    let case = SiteCase::new(&both, &[("tools/README.md", text)], &[("content/tools.md", text)]);
    assert_eq!(outline(&case.report_at(Some("https://docs.example.org/")))[0], "fail");
}

#[test]
fn a_link_that_never_worked_in_the_site_can_still_break_on_github() {
    let [before, after] = ["## Gas kilns", "## Gas"].map(|title| format!("# Models\n[a](#gas-kilns)\n{title}\n"));
    let page = [("MODELS.html", "<h1>Models</h1><a href='#gas-kilns'>a</a>")];
    let case = SiteCase::new(&[INDEX], &[("MODELS.md", &before)], &[("MODELS.md", &after)]).with_pages(&page, &page);
    assert_eq!(outline(&case.report())[0], "fail");
}

#[test]
fn the_built_sites_make_up_for_a_log_that_shows_no_check() {
    let log = "Build started\nBuild finished in 1.08s\n";
    let case = Case::new(log, log).file(INDEX.0, INDEX.1);
    case.check_note("inconclusive", "does not show that `zensical` checked any link");
    let verdict = |link: &str| {
        let case = case.clone().add("content/faq.md", &format!("# FAQ\n[a]({link})\n"));
        let (front, faq) = (("index.html", "<h1>Kiln</h1>Welcome."), format!("<h1>FAQ</h1><a href='{link}'>a</a>"));
        let (base_site, head_site) = (Some(Site::of(&[front])), Some(Site::of(&[front, ("faq/index.html", &faq)])));
        let evidence = Evidence { base_site, head_site, ..case.evidence() };
        pipeline::compare(&evidence, case.sources().as_ref()).report.verdict.as_str()
    };
    assert_eq!([verdict("../"), verdict("../gone/")], ["pass", "fail"]);
}
