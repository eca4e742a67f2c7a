//! Answers a request as one host would: first its spelling of the address, then its rules in their order.

use std::collections::HashMap;

use super::rule::{Action, NOT_UNDERSTOOD, RedirectRule, Reply};
use crate::analysis::model::address::{Address, stem};
use crate::analysis::text::{paths, quote};

/// Each pattern is tried on every address, so further ones are not read.
const MAX_PATTERNS: usize = 2000;
/// A page that no site has. A rule that matches it is meant for every missing address.
const NO_SUCH_PAGE: &str = "no-such-folder/no-such-page";

#[derive(Default)]
pub(super) struct Host {
    rules: Vec<RedirectRule>,
    /// The positions of the rules for one path each, by that path in lower case and without a last slash.
    literals: HashMap<String, Vec<usize>>,
    /// The positions of all other rules.
    patterns: Vec<usize>,
    /// The host adds or removes a last slash before it tries the rules.
    pub(super) last_slash: Option<bool>,
    /// The host removes `.html` before it tries the rules.
    pub(super) removes_extension: bool,
    /// The host answers `a/` with `a.html`.
    pub(super) serves_file_as_folder: bool,
    /// The patterns already hold the site's path on its server.
    pub(super) knows_its_folder: bool,
}

pub(super) struct HostRequest<'a> {
    /// The path of the site's root as the rules write it, with a slash at either end.
    pub(super) root: &'a str,
    pub(super) page: &'a str,
    pub(super) has_file: &'a dyn Fn(&str) -> bool,
    /// A destination as an address of the site.
    pub(super) locate: &'a dyn Fn(&str) -> Option<Address>,
}

impl Host {
    pub(super) fn add(&mut self, mut rule: RedirectRule) {
        let position = self.rules.len();
        if rule.pattern.is_literal {
            self.literals.entry(rule.pattern.prefix.trim_end_matches('/').to_owned()).or_default().push(position);
        } else if self.patterns.len() > MAX_PATTERNS {
            return;
        } else {
            if self.patterns.len() == MAX_PATTERNS {
                rule = RedirectRule::unreadable(&rule.file);
            }
            self.patterns.push(position);
        }
        self.rules.push(rule);
    }

    /// Marks all rules as ones that may not apply.
    pub(super) fn doubted(mut self, doubt: &'static str) -> Self {
        self.rules.iter_mut().for_each(|rule| rule.doubt = Some(doubt));
        Self { serves_file_as_folder: false, ..self }
    }

    pub(super) fn reply(&self, request: &HostRequest<'_>) -> Reply {
        let page = self.respelled(request.page);
        let is_present = (request.has_file)(request.page);
        let file = if is_present { None } else { self.other_file_for(&page, request) };
        let path = format!("{}{page}", request.root);
        let mut doubt = None;
        for rule in self.candidates(&path) {
            let has_file = is_present || file.is_some();
            if has_file && !rule.is_forced {
                continue;
            }
            match apply(rule, &path, request) {
                Some(Reply::NoRule) => break,
                Some(Reply::Redirect(to)) if has_file && stem(&to.page) == stem(&page) => {}
                // A page that the site has is judged by its file, unless a rule surely replaces it with another page.
                Some(Reply::Elsewhere | Reply::Doubtful(_)) if has_file => {}
                Some(Reply::Doubtful(reason)) => doubt = doubt.or(Some(reason)),
                Some(Reply::Redirect(to)) if doubt.is_some() && !(request.has_file)(&to.page) => break,
                Some(reply) => return reply,
                None => {}
            }
        }
        match file {
            Some(file) => Reply::Redirect(Address::new(file, None)),
            None => doubt.map_or(Reply::NoRule, Reply::Doubtful),
        }
    }

    /// A rule that shows that the project keeps redirects for its pages with this host.
    pub(super) fn sample(&self, root: &str) -> Option<&RedirectRule> {
        let is_for_pages =
            |rule: &&RedirectRule| matches!(rule.action, Action::Redirect(_)) && !is_for_every_address(rule, root);
        self.rules.iter().filter(|rule| rule.doubt.is_none()).find(is_for_pages)
    }

    /// The page as the host spells it when it tries the rules.
    pub(super) fn respelled(&self, page: &str) -> String {
        let mut page = page.to_owned();
        if self.removes_extension && page.ends_with(".html") {
            page = stem(&page).to_owned();
        }
        match self.last_slash {
            Some(false) => page.trim_end_matches('/').to_owned(),
            Some(true) if !paths::file_name(&page).is_empty() && paths::extension(&page).is_none() => page + "/",
            _ => page,
        }
    }

    /// The page that this host serves for an address that has no file of its own.
    fn other_file_for(&self, respelled: &str, request: &HostRequest<'_>) -> Option<String> {
        let as_file = respelled.strip_suffix('/').map(|name| format!("{name}.html"));
        let spellings =
            [Some(respelled.to_owned()), as_file.filter(|file| self.serves_file_as_folder && file != ".html")];
        spellings.into_iter().flatten().find(|page| (request.has_file)(page))
    }

    /// The rules that may match, in their order.
    fn candidates(&self, path: &str) -> impl Iterator<Item = &RedirectRule> {
        let literals = self.literals.get(&path.trim_end_matches('/').to_ascii_lowercase());
        let all = literals.into_iter().flatten().chain(&self.patterns).copied();
        let mut positions: Vec<_> = all.filter(|&it| self.rules[it].pattern.matches(path) != Some(false)).collect();
        positions.sort_unstable();
        positions.into_iter().map(|position| &self.rules[position])
    }
}

/// What a rule does to a path that it may match. `None` if the next rule decides.
fn apply(rule: &RedirectRule, path: &str, request: &HostRequest<'_>) -> Option<Reply> {
    let is_understood = !rule.pattern.is_approximate && rule.pattern.matches(path).is_some();
    let doubt = if is_understood { rule.doubt } else { Some(NOT_UNDERSTOOD) };
    let (destination, is_rewrite) = match &rule.action {
        Action::Redirect(destination) => (destination, false),
        Action::Rewrite(destination) => (destination, true),
        Action::Stop => return doubt.is_none().then_some(Reply::NoRule),
        Action::Unknown => return Some(doubtful(rule, "code decides where it leads")),
    };
    let filled = rule.pattern.fill(destination, path);
    let is_for_every_address = is_for_every_address(rule, request.root);
    let Some(address) = (request.locate)(&filled) else {
        return match doubt {
            // Such a rule only changes the scheme or the name of the server.
            Some(_) if is_for_every_address && filled.ends_with(path) => None,
            Some(doubt) => Some(doubtful(rule, doubt)),
            None if is_for_every_address && is_page_among_downloads(&filled) => Some(Reply::NoRule),
            None if is_for_every_address => Some(doubtful(rule, "it hands every missing address to another server")),
            None => Some(Reply::Elsewhere),
        };
    };
    // One page for all missing addresses is an error page, whatever status it is sent with.
    let is_fixed = !destination.split(['?', '#']).next().unwrap_or_default().contains("${");
    let shows_front_page = is_rewrite && !rule.pattern.is_literal && stem(&address.page).is_empty();
    if stem(&address.page) == "404" || (is_fixed && (is_for_every_address || shows_front_page)) {
        return doubt.is_none().then_some(Reply::NoRule);
    }
    match doubt {
        None => Some(Reply::Redirect(address)),
        Some(_) if filled.contains("${") => Some(doubtful(rule, NOT_UNDERSTOOD)),
        Some(doubt) => (request.has_file)(&address.page).then(|| doubtful(rule, doubt)),
    }
}

/// Whether a URL asks for a page where a forge keeps only the files of a release.
fn is_page_among_downloads(url: &str) -> bool {
    url.contains("/releases/download/") && paths::extension(url).is_none_or(|it| matches!(it, "html" | "md"))
}

fn is_for_every_address(rule: &RedirectRule, root: &str) -> bool {
    ["", "/"].iter().any(|slash| rule.pattern.matches(&format!("{root}{NO_SUCH_PAGE}{slash}")) == Some(true))
}

fn doubtful(rule: &RedirectRule, why: &str) -> Reply {
    let file = quote(&rule.file);
    Reply::Doubtful(match rule.pattern.written.as_str() {
        "" => format!("{file} may redirect this address, but xref-guard cannot read all of its rules."),
        written => format!("The rule for {} in {file} may redirect this address, but {why}.", quote(written)),
    })
}
