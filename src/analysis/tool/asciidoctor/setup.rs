//! How a project runs Antora or Asciidoctor.

use super::checks::IDS;
use crate::analysis::text::{paths, regex};
use crate::analysis::tool::setup::node::node_packages;
use crate::analysis::tool::setup::project::{ProjectFile, ProjectFiles, quoted};
use crate::analysis::tool::setup::{BuildSettings, Recipe, Role, Setup};

pub(super) static SETUPS: &[Setup] = &[
    Setup {
        is_config: |_, file| regex!(r"antora-playbook\.ya?ml$").is_match(file.name()),
        recipe: Some(antora),
        // Antora does not check the `#fragment` of a reference to another page.
        log_misses_links: |_| true,
        builds_other_commits: |settings| {
            // Only a content source with a local `url`, such as `.`, is read from the checkout.
            let urls: Vec<_> = settings.names(regex!(r#"(?m)^\s*- url:\s*["']?(?<name>\S+)"#)).collect();
            !urls.is_empty() && urls.iter().all(|url| url.contains(':'))
        },
        advice: antora_advice,
        is_silent: |_| true,
        ..Setup::new("Antora", Role::Manual, || regex!(r"(^|[\s/])antora\s"))
    },
    Setup {
        advice: |settings| {
            let sentence = "Run Asciidoctor with `-v`. Without it a broken cross-reference is not logged.";
            Vec::from_iter((!settings.runs(&IDS)).then(|| sentence.to_owned()))
        },
        is_silent: |_| true,
        ..Setup::new("Asciidoctor", Role::Manual, || regex!(r"(^|\s)asciidoctor(-pdf)?\s"))
    },
];

fn antora(project: &ProjectFiles, playbook: ProjectFile) -> Recipe {
    let settings = playbook.data();
    // Only a path that starts with `./` starts from the playbook's folder.
    let site = settings["output"]["dir"].as_str().unwrap_or("build/site");
    let site = paths::join(if site.starts_with("./") { playbook.folder() } else { "" }, site);
    let package = project.file("", "package.json");
    Recipe {
        install: Vec::from_iter(package.map(|_| node_packages(project, ""))),
        is_install_known: package.is_some() || !playbook.text.contains("extensions:"),
        build: Some(format!("npx antora --log-level info {}", quoted(playbook.path))),
        site: Some(site),
    }
}

fn antora_advice(settings: &BuildSettings) -> Vec<String> {
    // `--log-level info` in the command, or `level: info` in the playbook
    let logs_info = regex!(r"(--log-level[ =]|\slevel:\s*)(info|debug|all)\b");
    if logs_info.is_match(&settings.calls) || logs_info.is_match(&settings.config) {
        return Vec::new();
    }
    vec!["Run Antora with `--log-level info`. Without it a broken link within a page is not logged.".to_owned()]
}
