//! Docusaurus 2 and 3.
//!
//! Its checks of links and anchors name a page by its route, which stands in `Origin::owner` until the sources show
//! the file.

mod addresses;
mod checks;
mod heading_ids;
mod links;
mod settings;
mod setup;
mod site;

use std::collections::{HashMap, HashSet};

use self::checks::{ANCHORS, LINKS};
use super::description::{LogFormat, Parser, Tool};
use super::miss;
use crate::analysis::language::route_of;
use crate::analysis::model::run::{Ending, Run};
use crate::analysis::model::warning::{Kind, Origin, Warning};
use crate::analysis::text::paths;
use crate::analysis::text::{group, percent_decoded, regex};

pub(crate) static TOOL: Tool = Tool {
    log: Some(LogFormat { cues: CUES, line_starts: LINE_STARTS, parser: || Box::<DocusaurusParser>::default() }),
    sources: &["md", "mdx", "js", "jsx", "ts", "tsx", "mjs"],
    resolve: Some(links::resolve),
    advised: &[&LINKS, &ANCHORS],
    route: Some(route_of),
    addressing: Some(&addresses::ADDRESSING),
    setups: setup::SETUPS,
    ..Tool::new("docusaurus")
};

const LINE_STARTS: &str = r"(?x)
    # [INFO] [en] Creating an optimized production build...
    \[INFO\]\ \[[\w-]+\]\ Creating | \[SUCCESS\]\ Generated | \[ERROR\]\ (?:Error:|Unable\ to\ build) | \[cause\]:
    | \[(?:WARNING|ERROR)\]\ (?:Docusaurus\ found|Docs\ markdown|Markdown\ (?:link|image))
    # - Broken link on source page path = /docs/a:
    | -\ (?:Broken\ \w+\ on|On)\ source\ page | ->\ linking\ to | Make\ sure\ it\ references | Exhaustive\ list
    | These\ paths\ are\ redirected";

const CUES: &[&str] =
    &["] Creating an optimized production build", "Docusaurus", "[ERROR] Error: ", "ouldn't be resolved"];

#[derive(Default)]
struct DocusaurusParser {
    finished: Vec<Run>,
    run: Run,
    list: List,
    /// The first error or its cause, which is the reason if the build then dies.
    error: Option<String>,
    /// How often each message about a Markdown link or image was printed.
    printed: HashMap<(Origin, String), usize>,
    /// A line showed that the output is Docusaurus': Maven and others use the same levels.
    is_recognised: bool,
}

/// The list that the lines at hand are items of.
#[derive(Default)]
enum List {
    #[default]
    None,
    /// The links of one page.
    Links {
        route: String,
        kind: Kind,
    },
    /// The sidebar file, whose missing ids are yet to come.
    Sidebar(String),
    MissingIds(String),
    /// The destinations of redirects that lead to no page.
    Destinations,
}

impl Parser for DocusaurusParser {
    fn line(&mut self, line: &str) {
        if !self.list_item(line) && !self.progress(line) && !self.file_reference(line) {
            self.other(line);
        }
    }

    fn held(&self) -> usize {
        Run::size_of(self.finished.iter().chain([&self.run]))
    }

    fn finish(mut self: Box<Self>) -> Vec<Run> {
        self.close_run();
        self.finished
    }
}

impl DocusaurusParser {
    fn progress(&mut self, line: &str) -> bool {
        let signs = regex!(
            r"(?x) \[(?<locale>[\w-]+)\]\ Creating\ an\ optimized\ production\ build
            | (?<built> Generated\ static\ files\ in )
            | (?<thrown> (?:Error:|\[ERROR\])\ Docusaurus\ found\ broken\ (?<what>links|anchors)! )
            | (?<failed> Docusaurus\ version: ) | Docusaurus\ found\ broken"
        );
        let Some(found) = signs.captures(line) else { return false };
        if let Some(locale) = found.name("locale") {
            self.close_run();
            self.run.builder = Some(locale.as_str().to_owned());
            self.run.ending = Ending::CutShort;
        } else if found.name("built").is_some() {
            self.run.ending = Ending::Complete;
        } else if found.name("thrown").is_some() {
            // Docusaurus finished the check that made it fail, so the run is complete. It checks anchors after links,
            // so a throw on links skips the anchors.
            self.run.ending = Ending::Complete;
            if group(&found, "what") == "links" {
                self.run.checks.push((&ANCHORS, false));
            }
        } else if found.name("failed").is_some() {
            // Only a failure prints the version.
            self.error.get_or_insert_with(|| line.trim().to_owned());
        }
        self.is_recognised = true;
        true
    }

    fn list_item(&mut self, line: &str) -> bool {
        // - Broken link on source page path = /docs/a: ⏎ -> linking to b (resolved as: /docs/b)
        let items = regex!(
            r#"(?x) -\ (?:Broken\ (?<what>link|anchor)\ on|On)\ source\ page\ path\ =\ (?<route>.*):
            | ->\ linking\ to\ (?<link>.*?) (?:\ \(resolved\ as:\ (?<resolved>.*?)\))? (?:\ \ |\s*$)
            | Invalid\ sidebar\ file\ at\ "(?<sidebar>.*)" | (?<ids> These\ sidebar\ document\ ids\ do\ not\ exist )
            | (?<destinations> These\ paths\ are\ redirected\ to\ but\ do\ not\ exist )"#
        );
        let Some(found) = items.captures(line) else { return self.missing_name(line) };
        match std::mem::take(&mut self.list) {
            _ if found.name("route").is_some() => {
                let kind = if group(&found, "what") == "anchor" { Kind::Anchor } else { Kind::Page };
                self.list = List::Links { route: group(&found, "route").to_owned(), kind };
            }
            _ if found.name("sidebar").is_some() => self.list = List::Sidebar(group(&found, "sidebar").to_owned()),
            _ if found.name("destinations").is_some() => self.list = List::Destinations,
            List::Sidebar(file) if found.name("ids").is_some() => self.list = List::MissingIds(file),
            List::Links { route, kind } if found.name("link").is_some() => {
                let resolved = found.name("resolved").map(|resolved| resolved.as_str());
                self.run.warnings.push(routed(&route, kind, group(&found, "link"), resolved));
                self.list = List::Links { route, kind };
            }
            _ => return false,
        }
        self.is_recognised = true;
        true
    }

    fn missing_name(&mut self, line: &str) -> bool {
        let (file, heading) = match &self.list {
            List::MissingIds(file) => (file.as_str(), "These sidebar document ids do not exist"),
            List::Destinations => ("", links::MISSING_DESTINATION),
            _ => return false,
        };
        let Some(item) = regex!(r"^\s*- (?<id>.*\S)").captures(line) else {
            self.list = List::None;
            return false;
        };
        let id = group(&item, "id");
        let message = format!("{heading}: {id}");
        self.run.warnings.push(Warning::broken(Kind::Page, id, Origin::at(file, ""), &message));
        self.run.ending = Ending::Stopped;
        true
    }

    /// Reads a message about a missing file. Docusaurus prints these while it compiles the pages, before there are
    /// routes.
    fn file_reference(&mut self, line: &str) -> bool {
        let wordings = [
            // Markdown link with URL `./b.md` in source file "docs/a.md" (3:1) couldn't be resolved.
            regex!(
                r#"(?x) Markdown\ (?:link|image)\ with\ URL\ `(?<target>.*?)`\ in\ source\ file\ "(?<file>.*?)"
                (?:\ \((?<line>[0-9]+):[0-9]+\))? \ couldn't\ be\ resolved [^.]* \."#
            ),
            // Docs markdown link couldn't be resolved: (./b.md) in source file "/w/docs/a.md" for version current
            regex!(
                r#"(?:\w+ m|M)arkdown link couldn't be resolved: \((?<target>.*?)\) in (?:source file )?"(?<file>.*?)".*"#
            ),
            // A page taken from the bundler's cache is not checked again, so there the bundler misses the file.
            regex!(r"(?<fatal>Can't) resolve '(?<target>\.[^']+\.(?:png|jpe?g|gif|svg|webp|avif|pdf|mdx?))' in '.*'"),
            // Image docs/a.png used in docs/a.md not found.
            regex!(r"(?<fatal>Image|Asset) (?<target>.+?) used in (?<file>.+?) not found\."),
            // Couldn't find any doc with id "intro" in version "current".
            regex!(
                r#"(?<fatal>Couldn't|Can't) find any doc with (?:id "|ID )(?<target>[^"]+?)(?:" in version.*|\.\s*$)"#
            ),
        ];
        let Some(found) = wordings.iter().find_map(|wording| wording.captures(line)) else { return false };
        let (target, message) = (group(&found, "target"), found.get_match());
        let is_logged = line
            .get(..message.start())
            .is_some_and(|front| front.ends_with("[WARNING] ") || front.ends_with("[INFO] "));
        let is_fatal =
            found.name("fatal").is_some() || !is_logged && regex!(r"Error: |Cause: |\[ERROR\] ").is_match(line);
        if is_fatal {
            self.run.ending = Ending::Stopped;
        }
        self.is_recognised = true;

        let origin = Origin::at(group(&found, "file"), group(&found, "line"));
        let column = regex!(r#"" \([0-9]+:[0-9]+\)"#).find(message.as_str()).map_or("", |place| place.as_str());
        let printed = self.printed.entry((origin.clone(), format!("{target}{column}"))).or_default();
        *printed += 1;
        // The client's compiler and the server's both print the message. Only a position tells two uses of a link apart
        // for certain.
        let is_another_use = origin.line.is_none() && !is_fatal && *printed % 2 == 1;
        if *printed == 1 || is_another_use {
            let file = crate::analysis::text::paths::without_fragment(target);
            let is_page = message.as_str().contains("find any doc") || links::is_markdown(file);
            let kind = if is_page { Kind::Page } else { Kind::File };
            let warning = Warning::broken(kind, target, origin, message.as_str().trim_end());
            self.run.warnings.push(warning.identified_as(paths::normalise(&percent_decoded(file))));
        }
        true
    }

    fn other(&mut self, line: &str) {
        if let Some(cause) = regex!(r"(?:\[cause\]|Cause): (?<text>.*\S)").captures(line) {
            self.error = Some(group(&cause, "text").to_owned());
        }
        let Some(found) = regex!(r"^\[(?<level>WARNING|ERROR)\] (?<text>.*\S)").captures(line) else { return };
        let text = group(&found, "text");
        if group(&found, "level") == "ERROR" {
            self.error.get_or_insert_with(|| text.to_owned());
        } else if self.run.ending == Ending::CutShort {
            self.run.warnings.push(miss::classify(text, Origin::default()));
        }
    }

    fn close_run(&mut self) {
        let Self { finished, mut run, error, is_recognised, .. } = std::mem::take(self);
        self.finished = finished;
        if let (Ending::CutShort | Ending::Unknown, Some(error)) = (&run.ending, error) {
            run.ending = Ending::Died(error);
        }
        drop_repeats(&mut run.warnings);
        if is_recognised && (run.ending != Ending::Unknown || !run.warnings.is_empty()) {
            self.finished.push(run);
        }
    }
}

fn routed(route: &str, kind: Kind, link: &str, resolved: Option<&str>) -> Warning {
    let (noun, check) = if kind == Kind::Anchor { ("anchor", &ANCHORS) } else { ("link", &LINKS) };
    let message = format!("Broken {noun} on source page path = {route}: linking to {link}");
    let origin = Origin { owner: Some(route.into()), ..Origin::default() };
    let warning =
        Warning::broken(kind, link, origin, &message).identified_as(percent_decoded(resolved.unwrap_or(link)));
    Warning { check: Some(check), ..warning }
}

/// Drops two kinds of repeats. A link that failed as a file fails again as a route. A link in the navbar or footer is
/// listed under every page, and is kept only under `404.html`, which has no other links.
fn drop_repeats(warnings: &mut Vec<Warning>) {
    let target = |warning: &Warning| Some(percent_decoded(&warning.reference.as_ref()?.target).into_owned());
    let is_404 = |warning: &Warning| warning.origin.owner.as_deref().is_some_and(|route| route.ends_with("/404.html"));
    let listed_once = warnings.iter().filter(|warning| warning.origin.owner.is_none() || is_404(warning));
    let known: HashSet<String> = listed_once.filter_map(target).collect();
    warnings.retain(|warning| {
        warning.origin.owner.is_none()
            || is_404(warning)
            || target(warning).is_none_or(|target| !known.contains(&target))
    });
}

#[cfg(test)]
mod tests;
