//! Tests of the built command, a module for each subject.

mod conversation;
mod init;
mod release;
