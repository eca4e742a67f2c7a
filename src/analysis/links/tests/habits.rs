use super::*;

/// A folder whose front page links to five pages and five pictures, each in the way that `spell` gives.
fn folder_with_links(spell: fn(&str) -> String) -> Case {
    let files =
        ["bisque", "cones", "glazes", "shelves", "vents"].map(|name| [format!("{name}.md"), format!("{name}.png")]);
    let links: String = files.iter().flatten().map(|file| format!("[{file}]({})\n\n", spell(file))).collect();
    let case = Case::new(sphinx(&[]), sphinx(&[])).file("docs/index.md", &links);
    files.iter().flatten().fold(case, |case, file| case.file(&format!("docs/{file}"), ""))
}

#[test]
fn a_link_needs_its_extension_where_the_other_links_have_theirs() {
    let case = |text: &str| folder_with_links(str::to_owned).add("docs/a.md", text);
    case("[a](cones)\n").check(&["fail", "new docs/a.md:1 cones, fix cones.md"]);
    assert_eq!(case("[a](cones) [b](vents) [c](glazes)\n").report().verdict, Verdict::Pass);
    assert_eq!(case("[a](cones)\n").file("docs/b.md", "[a](vents)\n").report().verdict, Verdict::Pass);
}

#[test]
fn under_an_unknown_generator_a_file_must_exist_where_the_other_links_name_files() {
    let case =
        |spell| folder_with_links(spell).file("Doxyfile", "").add("docs/a.md", "[a](kilns.md)\n![b](kilns.png)\n");
    case(str::to_owned).check(&["fail", "new docs/a.md:1 kilns.md", "new docs/a.md:2 kilns.png"]);
    case(|file| format!("../{file}")).check(&["pass", "uncertain docs/a.md:1 kilns.md"]);
    assert_eq!(case(str::to_owned).file(".gitignore", "kilns.*\n").report().verdict, Verdict::Pass);
}

#[test]
fn an_unknown_generator_may_start_a_path_at_the_top_or_ignore_its_extension() {
    let case = || folder_with_links(str::to_owned).file("Doxyfile", "");
    assert_eq!(case().add("docs/a.md", "[a](docs/cones.md)\n").report().verdict, Verdict::Pass);
    let renamed = case().file("docs/a.md", "[a](b.md)\n").rename(("docs/b.md", FIRING), ("docs/b.mdx", FIRING));
    assert_eq!(renamed.report().verdict, Verdict::Pass);
}

#[test]
fn starlight_may_keep_a_link_to_a_page_that_becomes_mdx() {
    let settings = "export default defineConfig({ integrations: [starlight({ title: 'Kiln' })] });\n";
    let new_after_move_to = |name: &str| {
        let case =
            Case::without_build().file("astro.config.mjs", settings).file("src/content/docs/a.md", "[b](./b.md)\n");
        case.rename(("src/content/docs/b.md", FIRING), (&format!("src/content/docs/{name}"), FIRING)).report().new.len()
    };
    assert_eq!([new_after_move_to("b.mdx"), new_after_move_to("c.md")], [0, 1]);
}

#[test]
fn files_whose_older_anchors_are_dead_may_be_joined_into_one_page() {
    let verdict = |older: &str| {
        let case = Case::without_build().file("parts/firing.md", &format!("# Firing\n\n{}", older.repeat(5)));
        case.add("parts/glazing.md", "# Glazing\n\nSee [firing](#firing).\n").report().verdict
    };
    assert_eq!([verdict("[a](#cones)\n"), verdict("[a](#firing)\n")], [Verdict::Pass, Verdict::Fail]);
}
