//! What each folder of `src` may import. `docs/architecture.md` draws the same map.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use crate::support::project;

/// Each folder may import those before it, so there can be no cycle.
const FOLDERS: &[&str] = &["analysis", "net", "github", "local", "ci", "pull_request", "commands"];
const ANALYSIS: &[&str] = &[
    "parallel",
    "text",
    "choice",
    "model",
    "language",
    "repo",
    "settings",
    "redirects",
    "log",
    "tool",
    "build",
    "normalize",
    "locate",
    "explain",
    "site",
    "links",
    "silent",
    "dependents",
    "compare",
    "coverage",
    "pipeline",
    "edit",
    "report",
];

/// Each file's path below `folder`, and its code without comments and tests.
fn code_in(folder: &str) -> Vec<(String, String)> {
    let top = project(folder);
    let files = ignore::Walk::new(&top)
        .map(|entry| entry.unwrap().into_path())
        .filter(|path| path.extension().is_some_and(|it| it == "rs"));
    let test_module = Regex::new(r"#\[cfg\(test\)\]\n(?:pub\S* )?mod \w+ \{").unwrap();
    let read = |path: &Path| {
        let text = fs_err::read_to_string(path).unwrap();
        let product = test_module.split(&text).next().unwrap();
        let code: String = product.split_inclusive('\n').filter(|line| !line.trim_start().starts_with("//")).collect();
        (path.strip_prefix(&top).unwrap().to_string_lossy().replace('\\', "/"), code)
    };
    let is_product = |(path, code): &(String, String)| {
        let is_test_helper = path.contains("/tests/") || path.ends_with("testing.rs") || path.ends_with("samples.rs");
        !code.contains("#[test]") && !is_test_helper
    };
    files.map(|path| read(&path)).filter(is_product).collect()
}

fn upward_imports(folder: &str, prefix: &str, order: &[&str]) -> Vec<String> {
    let import = Regex::new(&format!(r"{prefix}::(?:\{{([^}}]*)|(\w+))")).unwrap();
    let rank = |name: &str| order.iter().position(|known| *known == name);
    let mut wrong = Vec::new();
    for (path, code) in
        code_in(folder).into_iter().filter(|(path, _)| !["lib.rs", "main.rs", "mod.rs", "fuzz.rs"].contains(&&**path))
    {
        let own = rank(path.split(['/', '.']).next().unwrap())
            .unwrap_or_else(|| panic!("give {path} its place in the order"));
        let names =
            import.captures_iter(&code).flat_map(|found| found.get(1).or(found.get(2)).unwrap().as_str().split(','));
        wrong.extend(
            names.map(str::trim).filter(|name| rank(name) > Some(own)).map(|name| format!("{path} imports {name}")),
        );
    }
    wrong
}

/// The files that hold a match of the pattern.
fn matching(folder: &str, pattern: &str) -> Vec<String> {
    let pattern = Regex::new(pattern).unwrap();
    code_in(folder).into_iter().filter(|(_, code)| pattern.is_match(code)).map(|(path, _)| path).collect()
}

#[test]
fn a_folder_imports_only_those_below_it() {
    let wrong = [upward_imports("src", "crate", FOLDERS), upward_imports("src/analysis", "crate::analysis", ANALYSIS)];
    assert_eq!(wrong.concat(), [""; 0]);
}

#[test]
fn the_analysis_touches_no_file_network_clock_or_terminal() {
    let outside = r"std::(fs|env|process|net)\b|\bstd(in|out|err)\(\)|\b(fs_err|tokio|reqwest|octocrab)::|WalkBuilder|(Instant|SystemTime)::";
    assert_eq!(matching("src/analysis", outside), [""; 0]);
}

#[test]
fn only_the_client_imports_octocrab() {
    assert_eq!(matching("src", r"\boctocrab::"), ["github/client.rs"]);
}

/// `analysis/repo/mod.rs` is the module `analysis::repo`, and `lib.rs` is the module with no name.
fn module_of(path: &str) -> Vec<&str> {
    path.trim_end_matches(".rs").split('/').filter(|part| !["mod", "lib"].contains(part)).collect()
}

/// The paths that some code names. `super::{a, b::C}` gives `super::a` and `super::b::C`.
fn paths_in(code: &str) -> Vec<String> {
    static PATH: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"((?:\w+::)+)(?:\{([^}]*)|(\w+))").unwrap());
    let mut paths = Vec::new();
    for found in PATH.captures_iter(code) {
        let ends = found.get(2).or(found.get(3)).unwrap().as_str().split(',').map(str::trim);
        paths.extend(ends.filter(|end| !end.is_empty()).map(|end| format!("{}{end}", &found[1])));
    }
    paths
}

/// The last module on a path that is written in the module `from`. For a re-exported item, that is the re-exporter.
fn imported_module<'a>(from: &[&'a str], path: &'a str, modules: &BTreeSet<Vec<&str>>) -> Vec<&'a str> {
    let mut module = from.to_vec();
    for part in path.split("::") {
        match part {
            "crate" => module.clear(),
            "self" => {}
            "super" => module.truncate(module.len().saturating_sub(1)),
            _ if modules.contains(&[&module[..], &[part]].concat()) => module.push(part),
            _ => break,
        }
    }
    module
}

#[test]
fn no_two_files_import_each_other() {
    let files = code_in("src");
    let modules: BTreeSet<_> = files.iter().map(|(path, _)| module_of(path)).collect();
    let mut imports = BTreeSet::new();
    for (file, code) in &files {
        let own = module_of(file);
        for path in paths_in(code) {
            imports.insert((own.join("::"), imported_module(&own, &path, &modules).join("::")));
        }
    }
    assert!(imports.contains(&("ci::head".into(), "ci::provider".into())), "the imports were not read");
    let mutual = imports.iter().filter(|(one, other)| one < other && imports.contains(&(other.clone(), one.clone())));
    assert_eq!(mutual.map(|(one, other)| format!("{one} and {other}")).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn no_two_types_share_a_name() {
    let definition = Regex::new(r"(?m)^(?:pub(?:\([^)]*\))? )?(?:struct|enum|trait|type) (\w+)").unwrap();
    let mut files_by_name: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for (path, code) in code_in("src") {
        for found in definition.captures_iter(&code) {
            files_by_name.entry(found[1].to_owned()).or_default().push(path.clone());
        }
    }
    files_by_name.retain(|_, files| files.len() > 1);
    assert_eq!(files_by_name, BTreeMap::new());
}

/// Where a generator's name is part of a markup, a file name or an example, and selects no generator.
const NAMES_OF_OTHER_THINGS: &[(&str, &str)] = &[
    // Markup languages, and directives such as `doxygenclass` and `rustdoc_include`.
    ("analysis/language/", "latex"),
    ("analysis/language/", "doxygen"),
    ("analysis/language/templating.rs", "rustdoc"),
    ("analysis/links/signs.rs", "doxygen"),
    ("analysis/silent/api/", "doxygen"),
    // The extension `.astro`, and the cache folders `.astro` and `.vitepress`.
    ("analysis/site/place/route.rs", "astro"),
    ("analysis/site/served/host.rs", "astro"),
    ("local/copy/installed.rs", "astro"),
    ("local/copy/installed.rs", "vitepress"),
    // A word in the name of an artifact that is no site, and an example in `--help`.
    ("commands/init/upload.rs", "latex"),
    ("commands/scan.rs", "sphinx"),
];

#[test]
fn only_the_tool_folder_names_a_generator() {
    let files = code_in("src");
    let folders = files.iter().filter_map(|(path, _)| Some(path.strip_prefix("analysis/tool/")?.split_once('/')?.0));
    let generators: BTreeSet<_> = folders.filter(|folder| *folder != "setup").collect();
    assert!(generators.contains("sphinx"), "the generators' folders were not found");
    let mut wrong = Vec::new();
    for (path, code) in files.iter().filter(|(path, _)| !path.starts_with("analysis/tool/")) {
        let code = code.to_lowercase();
        let is_excused = |name| NAMES_OF_OTHER_THINGS.iter().any(|&(place, it)| path.starts_with(place) && it == name);
        let named = generators.iter().copied().filter(|&name| code.contains(name) && !is_excused(name));
        wrong.extend(named.map(|name| format!("{path} names {name}")));
    }
    assert_eq!(wrong, [""; 0]);
}
