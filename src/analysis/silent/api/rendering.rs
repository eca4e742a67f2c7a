//! Finds a written role again in the built site, which shows for certain whether the role became a link.
//!
//! The site keeps no target for a role that is no link. So a role is known by its text and by the words beside it.

use std::collections::HashMap;
use std::ops::Range;

use crate::analysis::language::roles::own_title;
use crate::analysis::repo::SourceFile;
use crate::analysis::site::Site;
use crate::analysis::site::roles::{Neighbours, RoleLink, role_text};
use crate::analysis::text::{group, regex, words};

/// What the site makes of one written role.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Rendering {
    /// How many roles in the site look like this one.
    pub(super) copies: usize,
    /// `None` unless there are copies, and all of them agree.
    pub(super) link: Option<RoleLink>,
}

/// How a written role would look in the site.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Appearance {
    text: String,
    neighbours: Neighbours,
    is_alone_on_line: bool,
}

#[derive(Default)]
pub(super) struct RenderedRoles<'a> {
    by_appearance: HashMap<(&'a str, Neighbours), Rendering>,
    /// For each text, how many roles with that text are no link.
    unlinked: HashMap<&'a str, usize>,
}

impl Rendering {
    fn and(self, other: Self) -> Self {
        match (self.copies, other.copies) {
            (0, _) => other,
            (_, 0) => self,
            _ => Self { copies: self.copies + other.copies, link: self.link.filter(|_| self.link == other.link) },
        }
    }
}

impl Appearance {
    /// `markup` spans the role's name and its backquotes, and `body` is what stands between the backquotes.
    pub(super) fn of(source: &SourceFile<'_>, markup: Range<usize>, body: &str) -> Self {
        const MAX_REACH: usize = 200;
        let text = source.text();
        let before = source.slice(text.floor_char_boundary(markup.start.saturating_sub(MAX_REACH))..markup.start);
        let after = source.slice(markup.end..text.floor_char_boundary(markup.end + MAX_REACH));
        // A neighbour may be a role or a link too, which shows only a part of what is written.
        let role_before = regex!(r"`(?<body>[^`]+)`_*[^\w`]*$").captures(before);
        let role_after = regex!(r"^[^\w`]*?(?:[:{][\w:+.-]+[:}])?`(?<body>[^`]+)`").captures(after);
        let neighbours = Neighbours::between(
            role_before.map_or(before, |found| displayed(group(&found, "body"))),
            role_after.map_or(after, |found| displayed(group(&found, "body"))),
        );
        let rest_of_line = [before.rsplit('\n').next(), after.split('\n').next()];
        let is_alone_on_line = rest_of_line.into_iter().flatten().flat_map(words).next().is_none();
        Self { text: role_text(displayed(body)), neighbours, is_alone_on_line }
    }
}

/// What the reader sees of `title <target>`, `~kiln.Shelf` or `.Shelf`.
pub(super) fn displayed(body: &str) -> &str {
    if let Some(title) = own_title(body) {
        return title;
    }
    match body.strip_prefix('~') {
        Some(name) => name.rsplit(['.', ':']).next().unwrap_or(name),
        None => body.trim_start_matches(['.', '!']),
    }
}

impl<'a> RenderedRoles<'a> {
    pub(super) fn of(site: &'a Site) -> Self {
        let mut roles = Self::default();
        for role in site.roles() {
            let known = roles.by_appearance.entry((&role.text, role.neighbours)).or_default();
            *known = known.and(Rendering { copies: 1, link: Some(role.link) });
            *roles.unlinked.entry(&role.text).or_default() += usize::from(role.link == RoleLink::None);
        }
        roles
    }

    pub(super) fn is_empty(&self) -> bool {
        self.by_appearance.is_empty()
    }

    /// Where a paragraph of the site starts or ends with the role, the source may have any word on that side.
    pub(super) fn find(&self, role: &Appearance) -> Rendering {
        let Neighbours { before, after } = role.neighbours;
        let mut fitting = Vec::new();
        for (before, after) in [(before, after), (before, None), (None, after), (None, None)] {
            let neighbours = Neighbours { before, after };
            if (before.or(after).is_some() || role.is_alone_on_line) && !fitting.contains(&neighbours) {
                fitting.push(neighbours);
            }
        }
        let found = fitting.into_iter().filter_map(|it| self.by_appearance.get(&(role.text.as_str(), it)).copied());
        found.fold(Rendering::default(), Rendering::and)
    }

    /// The texts that are no link more often in this site than in the other.
    pub(super) fn more_often_unlinked_than<'s>(&'s self, other: &'s Self) -> impl Iterator<Item = &'a str> + 's {
        let has_grown = |text: &str, count: usize| count > other.unlinked.get(text).copied().unwrap_or(0);
        self.unlinked.iter().filter(move |(text, count)| has_grown(text, **count)).map(|(text, _)| *text)
    }
}
