//! What only `check` knows about the two builds, and the reader of its report has to be told.

use super::built::BuiltLog;
use super::change::changed_paths;
use super::plan::{Plan, SiteNeed};
use crate::analysis::model::finding::{Report, Verdict};
use crate::analysis::repo::patch::{Edit, FileChange, Patch};
use crate::analysis::repo::snapshot::Snapshot;
use crate::analysis::text::{paths, quote, regex, some_of};

const MAX_NAMED_FILES: usize = 3;

/// Adds a note, and takes back a pass.
pub(super) fn cast(report: &mut Report, reason: String) {
    if report.verdict == Verdict::Pass {
        report.verdict = Verdict::Inconclusive;
        report.notes.insert(0, reason);
    } else {
        report.notes.push(reason);
    }
}

/// Why a build may not show its own side.
pub(super) fn foreign_files(built: &BuiltLog, patch: &Patch, sources: &Snapshot) -> Option<String> {
    let (side, outcome) = (built.side, &built.outcome);
    if let Some(path) = sources.paths().find(|path| outcome.real_files.contains(*path)) {
        return Some(format!(
            "The {side} build used {} from your checkout and not from its own copy, so both sides may have built the same \
             files. Make the build name its files by relative paths.",
            quote(path)
        ));
    }
    let is_compiled = |path: &&str| {
        matches!(paths::extension(path), Some("c" | "cc" | "cpp" | "cxx" | "h" | "hpp" | "pyx" | "pxd" | "rs" | "f90"))
    };
    let (module, source) = (outcome.precompiled.as_ref()?, changed_paths(patch).find(is_compiled)?);
    Some(format!(
        "The {side} build imported {}, which was compiled before this check, so the change to {} was not checked. Give a \
         command that also compiles the package.",
        quote(module),
        quote(source)
    ))
}

/// Says that a site was expected and not compared, and takes back a pass that depends on the site.
pub(super) fn add_missing_site(report: &mut Report, plan: &Plan, builds: &[&BuiltLog]) {
    let (Some(site), Some(built)) = (&plan.site, builds.iter().find(|built| !built.has_site)) else { return };
    if report.verdict != Verdict::Pass {
        return;
    }
    let remedy = if built.outcome.status == Some(0) { "Name its output with `--site`." } else { "Repair that build." };
    let note = format!("The {} build wrote no {}, so no site was checked. {remedy}", built.side, quote(&site.path));
    if site.need == SiteNeed::Helpful { report.notes.push(note) } else { cast(report, note) }
}

/// Both sides are built with what is installed now, whatever each asks for.
pub(super) fn changed_pins(patch: &Patch) -> Option<String> {
    let edited = patch.files().iter().filter(|file| edits_pins(file));
    let names = some_of(edited.filter_map(|file| file.new_path.as_deref()).map(quote), MAX_NAMED_FILES);
    (!names.is_empty()).then(|| {
        format!(
            "The change edits dependencies in {names}. Unless the build command installs them, both sides were built with \
             the packages that are installed now, so a reference that the new versions break does not show."
        )
    })
}

fn edits_pins(file: &FileChange) -> bool {
    let Some(path) = file.new_path.as_deref() else { return false };
    let only_lists_dependencies = regex!(
        r"(^|/)(requirements/[^/]*|[^/]*(requirements|constraints)[^/]*)\.(txt|in)$|\.lock$|-lock\.(json|yaml)$|(^|/)(Gemfile|Pipfile|go\.mod|environment\.ya?ml)$"
    );
    let also_lists_them =
        regex!(r"(^|/)(package\.json|pyproject\.toml|setup\.(py|cfg)|tox\.ini|Cargo\.toml|pixi\.toml)$");
    // sphinx>=8, "vitepress": "^1.6.0", furo = "2024.8"
    let pin =
        regex!(r#"[\w\]] *(==|>=|<=|~=|<|>) *\d|^\s*"?(?<name>[\w@/.-]+)"? *[:=] *(\{ *version *= *)?"[~^>=]*\d"#);
    let is_pin =
        |line: &str| pin.captures(line).is_some_and(|it| it.name("name").is_none_or(|it| it.as_str() != "version"));
    only_lists_dependencies.is_match(path)
        || also_lists_them.is_match(path) && file.rows.iter().any(|row| row.edit != Edit::Kept && is_pin(&row.text))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_noted(path: &str, line: &str) -> bool {
        let file = FileChange::from_hunks(Some(path.into()), Some(path.into()), &format!("@@ -0,0 +1 @@\n+{line}"));
        changed_pins(&Patch::new(vec![file])).is_some()
    }

    #[test]
    fn a_pin_is_noted_and_the_projects_own_version_is_not() {
        assert!(is_noted("docs/sphinx/requirements.txt", "furo"));
        assert!(is_noted("pyproject.toml", r#"  "sphinx >= 8","#));
        assert!(is_noted("site/package.json", r#"  "vitepress": "^1.6.0","#));
        assert!(!is_noted("package.json", r#"  "version": "1.6.0","#));
        assert!(!is_noted("docs/index.rst", "sphinx>=8"));
    }
}
