//! What MkDocs' messages mean, once unwrapped. Paths in them start from the docs folder.

use regex::Captures;

use super::checks::{ABSOLUTE, ANCHORS, NOT_FOUND, UNRECOGNIZED};
use crate::analysis::model::warning::{Check, Kind, Origin, Warning};
use crate::analysis::text::paths;
use crate::analysis::text::{group, percent_decoded, regex};

/// Stands for the configuration until the sources show its real name and place.
pub(super) const CONFIGURATION: &str = "mkdocs.yml";

/// A message about the build's progress.
pub(super) enum ProgressSign<'a> {
    Start { incremental: bool },
    Building,
    Locale(&'a str),
    Unreachable(&'a str),
    Built,
}

pub(super) fn sign(text: &str) -> Option<ProgressSign<'_>> {
    if text.starts_with("Cleaning site directory") {
        Some(ProgressSign::Start { incremental: false })
    } else if text.starts_with("A 'dirty' build is being performed") {
        Some(ProgressSign::Start { incremental: true })
    } else if text.starts_with("Building documentation to directory") {
        Some(ProgressSign::Building)
    } else if text.starts_with("Documentation built in") {
        Some(ProgressSign::Built)
    } else if let Some(found) = regex!(r"^mkdocs_static_i18n: Building '(?<locale>[^']+)' documentation").captures(text)
    {
        Some(ProgressSign::Locale(group(&found, "locale")))
    } else {
        // mkdocstrings: Couldn't load inventory https://docs.python.org/3/objects.inv through handler 'python'
        let found = regex!(r"^mkdocstrings\S* Couldn't load inventory (?<url>.+?) through handler").captures(text)?;
        Some(ProgressSign::Unreachable(group(&found, "url")))
    }
}

/// The checks that a version with this wording lacks. MkDocs never prints its version.
pub(super) fn lacking_checks(text: &str, has_old_layout: bool) -> Vec<(&'static Check, bool)> {
    if has_old_layout || text.starts_with("Documentation file '") {
        vec![(&ANCHORS, false), (&UNRECOGNIZED, false)]
    } else if text.starts_with("A relative path to '") || text.contains("' contains a relative link '") {
        vec![(&ANCHORS, false)]
    } else {
        Vec::new()
    }
}

/// Reads a message about a broken reference. Returns the warning and the page that the message names.
pub(super) fn broken_reference(text: &str) -> Option<(Warning, &str)> {
    // Doc file 'a.md' contains a link 'b.md', but the target is not found among documentation files.
    let in_page = regex!(r"^Doc(?:umentation)? file '(?<page>.+?)' contains (?<problem>.+)");
    if let Some(found) = in_page.captures(text) {
        let page = group(&found, "page");
        return Some((link(&page.replace('\\', "/"), group(&found, "problem"), text)?, page));
    }
    // A reference to 'a.md' is included in the 'nav' configuration, which is not found …
    let in_nav = regex!(r"^A (?:relative path|reference) to '(?<target>.+)' is included in the 'nav' configuration");
    if let Some(found) = in_nav.captures(text) {
        let target = group(&found, "target");
        let warning = Warning::broken(Kind::Page, target, Origin::at(CONFIGURATION, ""), text);
        return Some((
            Warning { check: Some(&NOT_FOUND), ..warning.identified_as(paths::join("", &file_of(target))) },
            "",
        ));
    }
    // mkdocs_autorefs: a.md: from /w/m.py:3: (m.f) Could not find cross-reference target 'm.g'
    let autorefs = regex!(
        r"(?x) ^mkdocs[\w.]*:\ (?<page>.+?):\ (?: from\ (?<file>.+?):(?<line>\w+):\ \((?<owner>.*?)\)\ )?
        (?<message> Could\ not\ find\ cross-reference\ target\ '\[?(?<target>.*?)\]?' )$"
    );
    autorefs.captures(text).map(|found| (cross_reference(&found), group(&found, "page")))
}

fn link(page: &str, problem: &str, text: &str) -> Option<Warning> {
    let broken = |kind, target, identity: String, check| Warning {
        check: Some(check),
        hint: regex!(r" Did you mean '(?<meant>.+)'\?$").captures(problem).map(|found| group(&found, "meant").into()),
        ..Warning::broken(kind, target, Origin::at(page, ""), text).identified_as(identity)
    };
    // Version 1.4, and any version for an excluded file, names the target from the docs folder, not as written.
    if let Some(found) = regex!(r"^a link to '(?<target>.+)' which is (?:not found|excluded)").captures(problem) {
        let file = paths::join("", group(&found, "target"));
        return Some(broken(kind_of(&file), group(&found, "target"), file, &NOT_FOUND));
    }
    // an unrecognized relative link 'b', it was left as is; a link 'b.md#c', but the doc 'b.md' does not contain …
    let written = regex!(
        r"(?x) ^an?\ (?:unrecognized\ )?(?:relative\ )?link\ '(?<target>.*?)',
        \ (?: (?<missing>but\ the\ target) | (?<unrecognized>it\ was\ left) | but\ the\ doc | but\ there\ is\ no\ such )"
    );
    if problem.ends_with("a footnote that is never referenced.") {
        return None;
    }
    let found = written.captures(problem)?;
    let target = group(&found, "target");
    let is_absolute = target.starts_with(['/', '\\']);
    let file = match file_of(target) {
        file if file.is_empty() => page.to_owned(),
        file => paths::join(if is_absolute { "" } else { paths::folder(page) }, &file),
    };
    Some(if found.name("missing").is_some() {
        broken(kind_of(&file), target, file, if is_absolute { &ABSOLUTE } else { &NOT_FOUND })
    } else if found.name("unrecognized").is_some() {
        broken(Kind::Page, target, file, &UNRECOGNIZED)
    } else {
        let (_, anchor) = target.split_once('#')?;
        broken(Kind::Anchor, target, format!("{file}#{anchor}"), &ANCHORS)
    })
}

fn cross_reference(found: &Captures<'_>) -> Warning {
    let origin = match group(found, "file") {
        "" | "None" => Origin::at(&group(found, "page").replace('\\', "/"), ""),
        file => Origin { owner: Some(group(found, "owner").into()), ..Origin::at(file, group(found, "line")) },
    };
    // Autorefs also resolves the anchors of headings, from any page.
    let target = group(found, "target");
    let kind = if target.contains('.') && !target.contains(['-', ' ']) { Kind::Object } else { Kind::Any };
    let mut warning = Warning::broken(kind, target, origin, group(found, "message"));
    if let Some(reference) = &mut warning.reference {
        reference.may_be_external = true;
    }
    warning
}

fn file_of(link: &str) -> String {
    percent_decoded(paths::without_fragment(link)).into_owned()
}

fn kind_of(file: &str) -> Kind {
    if matches!(paths::extension(file), None | Some("md" | "markdown")) { Kind::Page } else { Kind::File }
}

pub(super) fn missing_snippet(reason: &str, page: &str) -> Option<Warning> {
    // Snippet section 'a' could not be located
    let found = regex!(r"^Snippet (?:at path|(?<section>section)) '(?<target>.*)' could not be").captures(reason)?;
    let kind = if found.name("section").is_some() { Kind::Anchor } else { Kind::File };
    Some(Warning::broken(kind, group(&found, "target"), Origin::at(page, ""), reason))
}

pub(super) fn lacking_module(text: &str) -> Option<&str> {
    regex!(r"No module named '(?<module>[^']+)'").captures(text).map(|found| group(&found, "module"))
}

/// MkDocs' and griffe's own complaints that are not broken references, some of which are logged at the level INFO.
pub(super) fn others(text: &str) -> Option<Vec<Warning>> {
    // A list of pages gives one warning for each page, so that adding a page to the list does not make the others new.
    if let Some((heading, pages)) = text.split_once('\n') {
        return Some(pages.lines().map(|page| Warning::other(Origin::at(page, ""), heading)).collect());
    }
    let known = regex!(
        r"(?x) ^(?: Doc\ file\ '(?<page>.+?)'\ contains\ an?\  | An\ absolute\ path\ to\ ' | The\ following\ pages\ exist
        # griffe: src/kiln.py:3: No type or annotation for parameter 'a'
        | griffe:\ (?<file>.+?):(?<line>[0-9]+):\ (?<rest>.+) )"
    );
    let found = known.captures(text)?;
    Some(vec![match found.name("rest") {
        Some(rest) => Warning::other(Origin::at(group(&found, "file"), group(&found, "line")), rest.as_str()),
        None => Warning::other(Origin::at(group(&found, "page"), ""), text),
    }])
}
