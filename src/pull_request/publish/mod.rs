//! What is written to GitHub: one review with its inline comments, and a check. See `docs/action.md`.
//!
//! `wanted`, `body` and `plan` work out the edits without any I/O, and `review` sends them.

mod attempts;
mod body;
mod check;
mod marker;
mod plan;
mod publication;
mod review;
#[cfg(test)]
mod tests;
mod wanted;

pub(crate) use self::check::CheckKind;
pub(crate) use self::publication::Publication;
