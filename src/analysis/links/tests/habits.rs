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
