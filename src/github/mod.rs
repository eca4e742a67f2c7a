//! GitHub's API: the client, and what is read through it.

mod client;

pub(crate) use self::client::{Addresses, GitHub};
pub(crate) use crate::net::{Error, ErrorKind, Result};
