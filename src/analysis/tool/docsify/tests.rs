use crate::analysis::testing::Case;

fn site(settings: &str) -> Case {
    Case::without_build()
        .file("docs/index.html", &format!("<script>\nwindow.$docsify = {{ {settings} }};\nstart();\n</script>"))
        .file("docs/README.md", "# Kilns\n")
        .file("docs/fire/cones.md", "## 10 cones\n## Rest :id=cool\n")
        .file("docs/fire/cone.svg", "")
}

#[test]
fn links_count_from_the_root_and_pictures_from_the_page() {
    let links = "[a](fire/cones?id=_10-cones) [b](/fire/cones.md#cool) [c](/) ![d](cone.svg) [e](demo/ ':ignore')\n";
    site("").add("docs/fire/gas.md", links).check(&["pass"]);
    site("")
        .add("docs/fire/gas.md", "[a](cones.md)\n")
        .check(&["fail", "new docs/fire/gas.md:1 cones.md, fix fire/cones.md"]);
}

#[test]
fn the_settings_change_where_a_link_leads() {
    site("relativePath: true").add("docs/fire/gas.md", "[a](cones.md) [b](../)\n").check(&["pass"]);
    site("alias: { '/old/(.*)': '/fire/$1' }").add("docs/gas.md", "[a](old/cones)\n").check(&["pass"]);
    site("alias: aliases()")
        .add("docs/gas.md", "[a](old/cones)\n")
        .check(&["pass", "uncertain docs/gas.md:1 old/cones"]);
}

#[test]
fn a_sidebar_follows_a_reworded_heading() {
    site("loadSidebar: true")
        .file("docs/_sidebar.md", "- [Gas](gas?id=valves)\n")
        .edit("docs/gas.md", "## Valves\n\nShut them.\n", "## 2 valves\n\nShut them.\n")
        .check(&["fail", "new docs/_sidebar.md:1 gas?id=valves, cause docs/gas.md:1, fix gas?id=_2-valves"]);
}

#[test]
fn a_site_at_the_top_leaves_the_codes_readmes_to_github() {
    Case::without_build()
        .file("index.html", "<script>window.$docsify = {}</script>")
        .file("README.md", "[Guide](guide/a.md)\n")
        .file("guide/a.md", "")
        .file("lib/notes.md", "")
        .add("lib/README.md", "[Notes](notes.md)\n")
        .check(&["pass"]);
}

#[test]
fn only_the_links_that_docsify_does_not_read_go_unchecked() {
    let links = "[a](demo/start) [b](fire/kones)\n";
    site("noCompileLinks: ['demo/.*']")
        .add("docs/gas.md", links)
        .check(&["fail", "new docs/gas.md:1 fire/kones, fix fire/cones"]);
    let renderer = "markdown: { renderer: { link: function (href) { return local(href); } } }";
    assert_eq!(site(renderer).add("docs/gas.md", links).report().verdict.as_str(), "pass");
}
