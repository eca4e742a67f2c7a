//! GitHub's API: the client, and what is read through it.

mod changes;
mod client;
mod commits;
mod pulls;
mod runs;

pub(crate) use self::changes::Difference;
pub(crate) use self::client::{Addresses, GitHub};
pub(crate) use self::commits::Status;
pub(crate) use self::pulls::Pull;
pub(crate) use self::runs::{Job, Run};
pub(crate) use crate::net::{Error, ErrorKind, Result};
