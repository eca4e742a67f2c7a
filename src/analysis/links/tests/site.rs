//! Links to the project's own site.

use super::*;

const MOVED: &str = "new README.md:1 https://kiln.example/en/latest/firing.html#what-s-a-cone, cause docs/firing.rst, \
                     fix https://kiln.example/en/latest/guide/firing.html#what-s-a-cone";

#[test]
fn a_moved_page_breaks_its_url_and_is_listed_with_a_redirect() {
    let case = moved_page().file("docs/conf.py", CONF);
    case.check(&["fail", MOVED]);
    let entry = r#""firing": "guide/firing.html","#;
    assert_eq!(redirect(&case), ("firing.html".into(), "guide/firing.html".into(), entry.into()));
}

#[test]
fn a_redirect_of_the_tool_or_of_the_host_keeps_the_address() {
    let edited = |line: &str| moved_page().edit("docs/conf.py", CONF, &format!("{CONF}{line}\n"));
    for case in [
        edited("extensions = ['sphinx_reredirects']\nredirects = {'firing': 'guide/firing.html'}"),
        edited("extensions = ['sphinxext.rediraffe']\nrediraffe_redirects = 'moves.txt'")
            .add("docs/moves.txt", "firing.rst guide/firing.rst\n"),
        edited("html_extra_path = ['_extra']")
            .add("docs/_extra/_redirects", "/en/latest/firing.html /en/latest/guide/firing.html 301\n"),
        edited("")
            .add("vercel.json", r#"{"redirects": [{"source": "/fir:rest*", "destination": "/guide/fir:rest*"}]}"#),
    ] {
        case.check(&["pass"]);
        assert_eq!(case.report().removed, []);
    }
    let computed = edited("extensions = ['sphinx_reredirects']\nredirects = dict(read_moves())").report();
    assert_eq!((computed.verdict, computed.uncertain.len()), (Verdict::Pass, 1));
}

#[test]
fn dropping_a_redirect_breaks_the_old_address() {
    let url = "https://acme.example/kiln";
    let redirects = "plugins:\n  - redirects:\n      redirect_maps:\n        old.md: new.md\n";
    with_mkdocs()
        .edit("mkdocs.yml", &format!("{MKDOCS}{redirects}"), MKDOCS)
        .file("docs/new.md", "# New\n")
        .file("README.md", &format!("<{url}/old/>\n"))
        .check(&["fail", &format!("new README.md:1 {url}/old/, cause mkdocs.yml:6, fix {url}/new/")]);
}

#[test]
fn zensical_is_configured_in_toml() {
    let case = with_mkdocs()
        .file("zensical.toml", "[project]\nsite_name = \"Kiln\"\nuse_directory_urls = false # flat\n")
        .rename(("docs/a.md", "# A\n"), ("docs/b.md", "# A\n"));
    assert_eq!(redirect(&case), ("a.html".into(), "b.html".into(), r#""a.md" = "b.md""#.into()));
}

#[test]
fn the_same_address_from_another_source_is_no_removal() {
    let conf = format!("{CONF}extensions = ['myst_parser']\n");
    let case = with_sphinx()
        .file("docs/conf.py", &conf)
        .delete("docs/firing.rst", FIRING)
        .add("docs/firing.md", "# Firing\n\n## What's a cone?\n")
        .file("README.md", "<https://kiln.example/en/latest/firing.html#what-s-a-cone>\n");
    case.check(&["pass"]);
    assert_eq!(case.report().removed, []);
}

#[test]
fn a_heading_counts_for_the_page_that_includes_it() {
    let url = "https://acme.example/kiln/news/#first";
    with_mkdocs()
        .file("mkdocs.yml", MKDOCS)
        .file("docs/news.md", "--8<-- \"NEWS.md\"\n")
        .edit("NEWS.md", "# First steps\n\nIt fires.\n", "# First firing\n\nIt fires.\n")
        .file("kiln.py", &format!("'{url}-steps'\n"))
        .check(&["fail", &format!("new kiln.py:1 {url}-steps, cause NEWS.md:1, fix {url}-firing")]);
}

#[test]
fn a_heading_that_gives_way_to_generated_text_is_uncertain() {
    with_mkdocs()
        .file("mkdocs.yml", MKDOCS)
        .edit("docs/api.md", "# API\n\n## fire\n", "# API\n\n::: kiln\n")
        .file("docs/a.md", "<a href='../api/#fire'>fire</a>\n")
        .check(&["pass", "uncertain docs/a.md:1 ../api/#fire, cause docs/api.md:3"]);
}

#[test]
fn raw_html_breaks_when_its_own_page_moves() {
    let text = "<img src=\"../img/cone.png\">\n";
    let case = with_mkdocs()
        .file("mkdocs.yml", MKDOCS)
        .file("docs/img/cone.png", "")
        .rename(("docs/a.md", text), ("docs/b/a.md", text));
    case.check(&["fail", "new docs/b/a.md:1 ../img/cone.png, cause docs/a.md, fix ../../img/cone.png"]);
    assert_eq!(redirect(&case).2, r#""a.md": "b/a.md""#);
}

#[test]
fn a_label_or_a_source_file_cannot_be_meant_as_an_address() {
    with_sphinx()
        .file("docs/conf.py", "")
        .file("docs/firing.rst", ".. _cones:\n\nFiring\n======\n")
        .add("docs/a.rst", "`Cones <cones>`_\n`Firing <firing.rst>`_\n`API <api/>`_\n")
        .check(&[
            "fail",
            "new docs/a.rst:1 cones, fix :ref:`Cones <cones>`",
            "new docs/a.rst:2 firing.rst, fix firing.html",
            "uncertain docs/a.rst:3 api/",
        ]);
}

#[test]
fn a_new_slug_takes_the_old_route_away() {
    let case = with_docusaurus()
        .file(
            "site/docusaurus.config.js",
            &DOCUSAURUS.replace("};", "presets: [['classic', { docs: { routeBasePath: '/guide' } }]] };"),
        )
        .edit("site/docs/01-firing.md", "---\nslug: heat\n---\n# Firing\n", "---\nslug: /firing\n---\n# Firing\n")
        .file("README.md", "<https://kiln.example/guide/heat>\n");
    case.check(&["fail", "new README.md:1 https://kiln.example/guide/heat, cause site/docs/01-firing.md:2, fix https://kiln.example/guide/firing"]);
    assert_eq!(redirect(&case).2, r#"{ from: "/guide/heat", to: "/guide/firing" },"#);
}

#[test]
fn an_unreleased_page_is_not_the_released_one() {
    let case = with_docusaurus()
        .file("docusaurus.config.js", DOCUSAURUS)
        .file("versions.json", r#"["1.0"]"#)
        .file("versioned_docs/version-1.0/firing.md", "# Firing\n")
        .delete("docs/firing.md", "# Firing\n")
        .file("README.md", "<https://kiln.example/docs/firing>\n");
    case.check(&["pass"]);
    assert_eq!(case.report().removed[0].target, "docs/next/firing/");
}

#[test]
fn a_preview_is_asked_only_about_what_the_change_touches_and_settles_it() {
    let old = "`a <gone.html>`_ `b <index.html>`_\n";
    let case = with_sphinx().file("docs/conf.py", "").edit(
        "docs/a.rst",
        old,
        &format!("{old}\n`c <api.html>`_\n`d <typo.html>`_\n"),
    );
    let (mut evidence, sources) = (case.evidence(), case.sources().unwrap());
    let [api, typo] = ["api.html", "typo.html"].map(|page| Address::new(page, None));
    assert_eq!(pipeline::questions(&evidence, &sources).for_preview, [api.clone(), typo.clone()]);
    evidence.hosting.preview = [(api, Existence::Yes), (typo, Existence::No(Missing::Page))].into();
    assert_eq!(outline(&pipeline::compare(&evidence, Some(&sources)).report), ["fail", "new docs/a.rst:4 typo.html"]);
}

#[test]
fn mkdocs_rewrites_a_link_to_a_source_however_it_is_spelled() {
    with_mkdocs()
        .file("mkdocs.yml", MKDOCS)
        .file("docs/firing.md", "# Firing\n")
        .file("docs/NOTICE", "Hot.\n")
        .add("docs/a.md", "[a](firing.md/#firing) [b](NOTICE)\n")
        .check(&["pass"]);
}

#[test]
fn a_source_file_from_the_sites_root_is_no_address() {
    with_mkdocs()
        .file("mkdocs.yml", "site_name: Kiln\nsite_url: https://kiln.example/\n")
        .file("docs/guide/firing.md", "# Firing\n")
        .add("docs/guide/a.md", "[a](/guide/firing.md#firing)\n")
        .check(&["fail", "new docs/guide/a.md:1 /guide/firing.md#firing, fix /guide/firing/#firing"]);
}

#[test]
fn an_id_in_a_list_of_attributes_may_hold_any_sign() {
    with_mkdocs()
        .file("mkdocs.yml", MKDOCS)
        .file("docs/options.md", "`heat`{ #+kiln.heat }\n")
        .add("README.md", "<https://acme.example/kiln/options/#+kiln.heat>\n")
        .check(&["pass"]);
}

#[test]
fn an_id_that_gives_way_to_a_macro_of_its_name_is_uncertain() {
    with_mkdocs()
        .file("mkdocs.yml", MKDOCS)
        .edit(
            "docs/b.md",
            "`heat`{ #+kiln.heat }\n`soak`{ #+kiln.soak }\n",
            "<!-- option kiln.heat -->\nNo kiln.soak\n",
        )
        .file("docs/a.md", "<a href='../b/#+kiln.heat'>a</a>\n<a href='../b/#+kiln.soak'>b</a>\n")
        .check(&[
            "fail",
            "new docs/a.md:2 ../b/#+kiln.soak, cause docs/b.md:2",
            "uncertain docs/a.md:1 ../b/#+kiln.heat, cause docs/b.md:1",
        ]);
}

#[test]
fn a_warning_about_an_anchor_in_raw_html_is_no_finding_and_the_loss_of_that_anchor_is_one() {
    let warning =
        "Doc file 'a.md' contains a link 'b.md#vents', but the doc 'b.md' does not contain an anchor '#vents'.";
    let (link, page) = ("See [vents](b.md#vents).\n", "# B\n\n<a id=\"vents\"></a>\nOpen them.\n");
    let project = |base: &[&str], head: &[&str]| {
        Case::new(mkdocs(base), mkdocs(head)).file("mkdocs.yml", MKDOCS).file("docs/index.md", "# K\n")
    };
    project(&[], &[warning]).add("docs/a.md", link).file("docs/b.md", page).check(&["pass"]);
    let lost = project(&[warning], &[warning]).file("docs/a.md", link).edit("docs/b.md", page, "# B\n");
    lost.check(&["fail", "new docs/a.md:1 b.md#vents, cause docs/b.md:3"]);
    assert_eq!(lost.report().unchanged, 0);
}

#[test]
fn a_removed_heading_breaks_its_link_where_the_log_says_nothing_of_anchors() {
    with_mkdocs()
        .file("mkdocs.yml", MKDOCS)
        .file("docs/a.md", "See [vents](b.md#vents).\n")
        .edit("docs/b.md", "# B\n\n## Vents\n\nOpen them.\n", "# B\n\n## Air vents\n\nOpen them.\n")
        .check(&["fail", "new docs/a.md:1 b.md#vents, cause docs/b.md:3, fix b.md#air-vents"]);
}

#[test]
fn a_link_to_the_released_version_is_uncertain() {
    let case = with_sphinx().file("docs/conf.py", CONF).delete("docs/firing.rst", FIRING);
    let report = case.file("README.md", "<https://kiln.example/en/stable/firing.html>\n").report();
    assert_eq!(report.verdict, Verdict::Pass);
    assert!(report.uncertain[0].reason.as_ref().unwrap().contains("next release"));
}

#[test]
fn the_patch_adds_a_redirect_for_each_moved_page() {
    let conf = "extensions = ['sphinx_reredirects']\r\nredirects = {\r\n    'a': 'index.html',  # kept\r\n}\r\n";
    let report = with_sphinx()
        .file("docs/conf.py", conf)
        .rename(("docs/firing.rst", FIRING), ("docs/guide/firing.rst", FIRING))
        .rename(("docs/clay.rst", "Clay\n====\n"), ("docs/guide/clay.rst", "Clay\n====\n"))
        .report();
    let edits = crate::analysis::edit::Edits::of_report(&report);
    let edited = String::from_utf8(edits.files().next().unwrap().1.apply(conf.as_bytes()).unwrap()).unwrap();
    let added = "kept\r\n    'clay': 'guide/clay.html',\r\n    'firing': 'guide/firing.html',";
    assert_eq!(edited, conf.replace("kept", added));
}

#[test]
fn a_project_without_redirects_is_told_what_to_install() {
    let place = moved_page().file("docs/conf.py", CONF).report().removed.remove(0).redirect.unwrap().place;
    assert!(place.contains("install `sphinx-reredirects`, and add `sphinx_reredirects` to `extensions`"), "{place}");
}

#[test]
fn antora_does_not_notice_a_lost_anchor_in_another_page() {
    let log = "Site generation complete!\n";
    let page = |title: &str| format!("= Firing\n\n== {title}\n\nA cone bends at a known heat.\n");
    let playbook = "content: {sources: [{url: .}]}\nasciidoc: {attributes: {idprefix: '', idseparator: '-'}}\n";
    let case = Case::new(log, log)
        .file("antora-playbook.yml", playbook)
        .file("antora.yml", "name: kiln\nversion: ~\n")
        .file("modules/ROOT/pages/index.adoc", "= Kiln\n\nxref:care:firing.adoc#read-cones[Cones]\n")
        .edit("modules/care/pages/firing.adoc", &page("Read cones"), &page("Read the cones"));
    let new = "new modules/ROOT/pages/index.adoc:3 care:firing.adoc#read-cones, \
               cause modules/care/pages/firing.adoc:3, fix care:firing.adoc#read-the-cones";
    case.check(&["fail", new]);
}

#[test]
fn the_projects_older_links_show_the_address_that_no_setting_gives() {
    let verdict = |root: &str, pages: &[&str]| {
        let links: String = pages.iter().map(|page| format!("<https://{root}/{page}/>\n")).collect();
        let case = with_mkdocs().file("mkdocs.yml", "site_name: Kiln\nrepo_url: https://github.com/acme/kiln\n");
        let others = ["glaze", "clay", "slip", "wheel"].map(|name| format!("docs/{name}.md"));
        let case = others.iter().fold(case.file("README.md", &links), |case, path| case.file(path, "# Page\n"));
        case.delete("docs/cones.md", "# Cones\n").report().verdict.as_str()
    };
    assert_eq!(verdict("acme.github.io/kiln", &["cones"]), "fail");
    assert_eq!(verdict("acme.github.io/kiln", &["cones", "glaze", "clay", "api/a", "api/b", "api/c"]), "fail");
    assert_eq!(verdict("kiln.example/docs", &["cones", "glaze"]), "fail");
    assert_eq!(verdict("getkiln.example", &["cones", "glaze", "clay", "slip", "wheel"]), "fail");
    for (root, pages) in [
        ("kiln.example", &["cones"][..]),
        ("kiln.example", &["cones", "glaze", "shop", "blog"]),
        ("kiln.example/1.2", &["cones", "glaze"]),
        ("kiln-extras.example", &["cones", "glaze", "clay", "slip"]),
    ] {
        assert_eq!(verdict(root, pages), "pass", "{root} {pages:?}");
    }
}

#[test]
fn under_nbsphinx_a_link_in_rst_may_name_a_source_file() {
    let verdict = |extensions: &str| {
        let case = with_sphinx().file("docs/conf.py", &format!("extensions = [{extensions}]\n"));
        let case = case.file("docs/firing.rst", FIRING).add("docs/a.rst", "See `it <firing.rst>`__.\n");
        case.report().verdict.as_str()
    };
    assert_eq!([verdict(""), verdict("'nbsphinx'")], ["fail", "pass"]);
}

#[test]
fn zensical_finds_the_source_file_behind_a_link_in_raw_html() {
    let case = Case::new("", "").file("zensical.toml", "[project]\nsite_name = 'Kiln'\n").file("docs/cones.md", "");
    let case = case.add("docs/index.md", "<a href=\"cones.md\">a</a> <a href=\"gone.md\">b</a>\n");
    let mut evidence = case.evidence();
    evidence.config.quiet_build = true;
    let report = crate::analysis::pipeline::compare(&evidence, case.sources().as_ref()).report;
    let listed: Vec<_> = report.new.iter().chain(&report.uncertain).map(|it| it.target.as_deref()).collect();
    assert_eq!(listed, [Some("gone.md")]);
}

#[test]
fn a_new_generator_is_not_blamed_for_an_anchor_that_only_github_forgives() {
    let case = with_mkdocs().file("docs/index.md", "---\ntitle: Kiln\n---\n# Cones\n\n<a href=\"#Cones\">a</a>\n");
    case.add("mkdocs.yml", "site_name: Kiln\n").check(&["pass", "uncertain docs/index.md:6 #Cones"]);
}

#[test]
fn a_preview_settles_a_new_anchor_that_the_generator_did_not_check() {
    let case = with_mkdocs().file("mkdocs.yml", MKDOCS).add("docs/a.md", "# A\n\nSee [the cones](#cones).\n");
    let (mut evidence, sources) = (case.evidence(), case.sources().unwrap());
    let address = Address::new("a/", Some("cones"));
    assert_eq!(pipeline::questions(&evidence, &sources).for_preview, std::slice::from_ref(&address));
    let verdicts = [Existence::Yes, Existence::No(Missing::Anchor)].map(|answer| {
        evidence.hosting.preview = [(address.clone(), answer)].into();
        pipeline::compare(&evidence, Some(&sources)).report.verdict
    });
    assert_eq!(verdicts, [Verdict::Pass, Verdict::Fail]);
}

#[test]
fn a_markdown_link_to_a_built_page_is_an_address_unless_sphinx_reports_it() {
    let with_log = |log: String| {
        let case = Case::new(log.clone(), log).file("docs/conf.py", "extensions = ['myst_parser']\n");
        let case = case.file("docs/index.md", "See [the cones](firing.html#cones).\n");
        case.edit("docs/firing.md", "# Firing\n\n## Cones\n", "# Firing\n\n## Heat\n").report().verdict
    };
    let warning = "docs/index.md:1: WARNING: 'myst' cross-reference target not found: 'firing.html#cones'";
    assert_eq!([with_log(sphinx(&[])), with_log(sphinx(&[warning]))], [Verdict::Fail, Verdict::Pass]);
}

#[test]
fn a_setting_that_passes_links_on_breaks_the_links_to_source_files() {
    let settings = "extensions = ['myst_parser']\n";
    let case = with_sphinx().file("docs/a.md", "See [firing](firing.md).\n").file("docs/firing.md", "# Firing\n");
    let case = case.edit("docs/conf.py", settings, &format!("{settings}myst_all_links_external = True\n"));
    case.check(&["fail", "new docs/a.md:1 firing.md, fix firing.html"]);
}
