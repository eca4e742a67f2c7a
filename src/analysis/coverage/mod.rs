//! What each side's builds checked. A build's silence about a place proves something only if it checked that place, and
//! "unknown" never counts as checked. `uncertain`, "not fixed" and `inconclusive` all follow from this.

pub(crate) mod blame;
mod checked;
mod gap;
pub(crate) mod health;
mod inventory;
pub(crate) mod no_baseline;
pub(crate) mod notes;
pub(crate) mod plain_links;
pub(crate) mod proof;
pub(crate) mod prose;
pub(crate) mod silenced;
mod switches;
#[cfg(test)]
mod tests;
pub(crate) mod unbuilt;

pub(crate) use self::checked::Checked;
pub(crate) use self::gap::Coverage;
