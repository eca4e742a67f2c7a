//! The ids that a page gets from its headings and its raw HTML.
//!
//! An [`Outline`] holds what the page says, and [`slug`] holds the functions that turn a title into an id. A generator
//! combines the two by its own settings, and the result is a [`PageIds`].

mod github;
mod heading;
mod outline;
mod page_ids;
pub(crate) mod slug;
#[cfg(test)]
mod tests;
pub(crate) mod titles;

pub(crate) use self::github::github_ids;
pub(crate) use self::heading::{Heading, Piece};
pub(crate) use self::outline::Outline;
pub(crate) use self::page_ids::{Certainty, PageIds, letters};
