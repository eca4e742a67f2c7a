//! Tests of the built command, a module for each subject.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod action;
mod check;
mod cli;
mod init;
mod layers;
mod manual;
mod mock;
mod release;
mod review;
mod sites;
mod support;
