//! How a project runs Sphinx.

use super::checks::{LABELS, LINKS, NITPICKY, PAGES};
use crate::analysis::text::regex;
use crate::analysis::tool::setup::install::with_python;
use crate::analysis::tool::setup::project::quoted;
use crate::analysis::tool::setup::{BuildSettings, Role, Setup, SiteDestination};

pub(super) static SETUPS: &[Setup] = &[Setup {
    // sphinx-build -b linkcheck docs out
    except: Some(|| {
        regex!(r"(-b|-M|--builder)[ =]?(linkcheck|doctest|spelling|gettext|coverage|changes|clean|help)\b")
    }),
    is_config: |_, file| {
        file.name() == "conf.py"
            && regex!(r"(?i)sphinx|(?m)^(project|extensions|html_theme|master_doc|root_doc)\b").is_match(file.text)
    },
    recipe: Some(|project, config| {
        with_python(project, config, "sphinx", format!("sphinx-build -b html {} _site", quoted(config.folder())))
    }),
    destination,
    // The site and its inventory show which references to API objects found no target.
    log_misses_links: |settings| !settings.runs(&NITPICKY),
    builds_other_commits: |settings| regex!("sphinx-(multiversion|polyversion|versioning)").is_match(&settings.calls),
    advice,
    // sphinx-build -q docs out
    is_silent: |settings| regex!(r"(?m)\s(-[aEnTW]*q[aEnTWb]*|--quiet)(\s|$)").is_match(&settings.calls),
    ..Setup::new("Sphinx", Role::Manual, || {
        regex!(
            r"\bsphinx-(build|action|multiversion|polyversion|versioning)\b|-m ?sphinx(\.cmd\.build)?(\s|$)|\bbuild_sphinx\b|\bjupyter-book build\b|^sphinx:$"
        )
    })
}];

/// Reads `sphinx-build -b html docs out`, and `sphinx-build -M html docs out`, which writes to `out/html`.
fn destination(words: &[&str]) -> SiteDestination {
    let is_program = |word: &&str| regex!(r"(^|/)sphinx-build$|^(-m)?sphinx(\.cmd\.build)?$").is_match(word);
    let takes_value = regex!(
        r"^-[aEnNqQTvWP]*[bMdjcDAtw]$|^--(builder|doctree-dir|jobs|conf-dir|define|html-define|tag|warning-file)$"
    );
    let Some(program) = words.iter().rposition(is_program) else { return SiteDestination::Unknown };
    let mut arguments = words.iter().copied().skip(program + 1);
    let (mut builder, mut subfolder, mut folders) = ("html", "", Vec::new());
    while let Some(word) = arguments.next() {
        if takes_value.is_match(word) {
            let value = arguments.next().unwrap_or_default();
            if word.ends_with('M') {
                (builder, subfolder) = (value, value);
            } else if word.ends_with('b') || word == "--builder" {
                builder = value;
            }
        } else if let Some(value) = word.strip_prefix("--builder=").or_else(|| word.strip_prefix("-b")) {
            builder = value;
        } else if !word.starts_with('-') {
            folders.push(word);
        }
    }
    match (builder, folders.get(1)) {
        ("html" | "dirhtml", Some(output)) => SiteDestination::folder(&format!("{output}/{subfolder}")),
        _ => SiteDestination::Unknown,
    }
}

fn advice(settings: &BuildSettings) -> Vec<String> {
    let path = settings.path;
    let mut advice = Vec::new();
    for (check, tag) in [(&LABELS, "ref.ref"), (&PAGES, "ref.doc"), (&LINKS, "myst.xref_missing")] {
        if !settings.runs(check) {
            advice.push(format!(
                "Change `suppress_warnings` in {path} so that it does not cover `{tag}`, which hides broken references."
            ));
        }
    }
    // The verdict has no check for these, since they silence only a part of a kind of reference.
    let others = regex!(
        r#"["'](?<name>ref\.(any|class|eq|func|keyword|meth|mod|numref|obj|option|term)|docutils|myst\.iref_missing|(toc|image|download)(\.not_readable)?)["']"#
    );
    let lists = regex!(r"suppress_warnings\s*\+?=\s*[\[(][^\])]*").find_iter(&settings.config);
    for found in lists.flat_map(|list| others.captures_iter(list.as_str())) {
        advice.push(format!(
            "Take `{}` out of `suppress_warnings` in {path}. It hides broken references.",
            &found["name"]
        ));
    }
    if regex!(r"(?m)\s(-Q|--silent)(\s|$)").is_match(&settings.calls) {
        advice.push("Run Sphinx without `-Q` or `--silent`, which hide every warning.".to_owned());
    }
    advice
}
