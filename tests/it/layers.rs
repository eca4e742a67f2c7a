//! What each folder of `src` may import. `docs/architecture.md` draws the same map.

use std::path::Path;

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
        !code.contains("#[test]") && !["testing.rs", "samples.rs"].iter().any(|name| path.ends_with(name))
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
