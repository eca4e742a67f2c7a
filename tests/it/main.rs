//! Tests of the built command, a module for each subject.

mod init;
mod release;
