//! The redirects that a site's host applies. Each host's reader turns its file into the same kind of [`rule::Rule`].

mod apache;
mod discovery;
mod firebase;
mod host;
mod netlify;
mod next;
mod pattern;
mod rule;
#[cfg(test)]
mod tests;
mod vercel;
mod writing;

pub(crate) use self::discovery::{Deployment, RuleFile, is_published_rule_file, lists_redirects};
use self::host::{Host, HostRequest};
pub(crate) use self::netlify::destinations;
use self::rule::Reply;
use crate::analysis::model::address::{Address, SiteUrl, stem};
use crate::analysis::model::finding::Redirect;
use crate::analysis::repo::snapshot::Files;
use crate::analysis::settings::{Insertion, ListFile};
use crate::analysis::text::{percent_decoded, quote};

/// The rules that count for one site.
pub(crate) struct HostRules {
    hosts: Vec<Host>,
    /// Files that list redirects in a form that is not read here, each with the addresses that it names.
    other_lists: Vec<discovery::OtherList>,
    /// The path of the site's root on its server, with a slash at either end.
    root: String,
    url: Option<SiteUrl>,
}

/// What the host does with a request for a page.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum HostAnswer {
    /// The host serves the page's file, if there is one.
    NoRule,
    Redirect(Address),
    /// The request ends on another site.
    Elsewhere,
    /// A rule may apply. The sentence says which, and why that is not certain.
    Doubtful(String),
}

impl HostRules {
    pub(crate) fn new(publication: &Deployment<'_>, files: &dyn Files) -> Self {
        Self {
            hosts: discovery::hosts(publication, files),
            other_lists: discovery::other_lists(files),
            root: publication.root.to_owned(),
            url: publication.url.cloned(),
        }
    }

    /// `has_file` says whether the site has a file for a page. Some rules apply even then.
    pub(crate) fn answer(&self, page: &str, has_file: &dyn Fn(&str) -> bool) -> HostAnswer {
        if self.hosts.is_empty() && self.other_lists.is_empty() {
            return HostAnswer::NoRule;
        }
        let mut doubt = None;
        for host in &self.hosts {
            // A site below the server's root may write its rules from either, since a proxy often puts it there.
            let from_own_root = (self.root != "/" && !host.knows_its_folder).then_some("/");
            for root in [self.root.as_str()].into_iter().chain(from_own_root) {
                let locate = |destination: &str| self.locate(root, destination);
                match host.reply(&HostRequest { root, page, has_file, locate: &locate }) {
                    Reply::NoRule => {}
                    Reply::Redirect(address) => return HostAnswer::Redirect(address),
                    Reply::Elsewhere => return HostAnswer::Elsewhere,
                    Reply::Doubtful(reason) => doubt = doubt.or(Some(reason)),
                }
            }
        }
        if has_file(page) {
            return HostAnswer::NoRule;
        }
        doubt.or_else(|| self.named_in_other_list(page)).map_or(HostAnswer::NoRule, HostAnswer::Doubtful)
    }

    /// The rule that leads from one page to another, for the file in which the project already keeps redirects.
    pub(crate) fn new_rule(&self, old: &str, new: &str, files: &dyn Files) -> Option<(Redirect, Option<Insertion>)> {
        let (host, sample) = self.hosts.iter().find_map(|host| Some((host, host.sample(&self.root)?)))?;
        let starts_at_server = host.knows_its_folder || sample.pattern.prefix.starts_with(&self.root.to_lowercase());
        let root = if starts_at_server { &self.root } else { "/" };
        let [from, to] = [old, new].map(|page| format!("{root}{}", host.respelled(page)));
        let rule = writing::NewRule {
            from: &from,
            to: &to,
            sample: &sample.pattern,
            fixes_last_slash: host.last_slash.is_some(),
        };
        writing::add(ListFile { path: &sample.file, text: files.text(&sample.file)? }, &rule)
    }

    /// A rule's destination as an address of this site. `None` if it is another site's.
    fn locate(&self, root: &str, destination: &str) -> Option<Address> {
        if destination.contains("://") || destination.starts_with("//") {
            return self.url.as_ref()?.address_of(&self.url.as_ref()?.url().join(destination).ok()?);
        }
        let Address { page, anchor } = Address::from_root(destination);
        let below = |root: &str| {
            let folder = percent_decoded(root.trim_start_matches('/'));
            let is_root = folder.strip_suffix('/') == Some(&page);
            page.strip_prefix(&*folder).or(is_root.then_some("")).map(String::from)
        };
        Some(Address { page: below(&self.root).or_else(|| below(root))?, anchor })
    }

    fn named_in_other_list(&self, page: &str) -> Option<String> {
        let from_server = format!("{}{page}", self.root);
        let names_page = |list: &&discovery::OtherList| {
            [page, &from_server].into_iter().any(|address| list.addresses.contains(stem(address)))
        };
        let list = self.other_lists.iter().find(names_page)?;
        Some(format!(
            "{} names this address, but it is not known what the host does with that file.",
            quote(&list.path)
        ))
    }
}
