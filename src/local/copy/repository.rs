//! Gives a copy a git repository of its own, in which builds can ask for dates, tags and remotes.
//!
//! It is an ordinary repository that borrows the real one's objects, as after `git clone --shared`. Git never writes to
//! borrowed objects, and nothing else is shared. `git clone` itself would not do for shallow and partial clones.

use std::path::Path;

use anyhow::Result;

use crate::local::git::{Checkout, entries};

/// The settings that tell what the files mean and where the project lives. Any other may name the real checkout.
const CARRIED_SETTINGS: &str = r"^(remote\..*\.(url|fetch|promisor|partialclonefilter)|core\.(autocrlf|eol|symlinks|filemode)|user\.(name|email))$";

/// With `commit` checked out on `branch`, or detached. The index and the working tree are empty.
pub(super) fn create(real: &Checkout, commit: &str, branch: Option<&str>, top: &Path) -> Result<Checkout> {
    let (copy, own, borrowed) = (Checkout { top: top.to_owned() }, top.join(".git"), real.common_folder()?);
    fs_err::create_dir_all(top)?;
    let hash = if commit.len() == 64 { "sha256" } else { "sha1" };
    // Libraries such as GitPython read references from files only.
    let init = copy.git(&["init", "--quiet", "--template="]).variable("GIT_DEFAULT_REF_FORMAT", "files");
    init.variable("GIT_DEFAULT_HASH", hash).output()?;
    fs_err::write(own.join("objects/info/alternates"), borrowed.join("objects").as_os_str().as_encoded_bytes())?;
    if borrowed.join("shallow").exists() {
        fs_err::copy(borrowed.join("shallow"), own.join("shallow"))?;
    }

    let references = ["for-each-ref", "--format=%(objectname) %(refname)", "refs/heads", "refs/remotes", "refs/tags"];
    fs_err::write(own.join("packed-refs"), real.git(&references).output()?)?;
    fs_err::write(own.join("HEAD"), format!("{commit}\n"))?;
    if let Some(branch) = branch {
        let reference = format!("refs/heads/{branch}");
        copy.line(&["update-ref", &reference, commit])?;
        copy.line(&["symbolic-ref", "HEAD", &reference])?;
    }

    // Git fails where no setting matches.
    let settings = real.git(&["config", "-z", "--get-regexp", CARRIED_SETTINGS]).output().unwrap_or_default();
    for setting in entries(&settings).map(String::from_utf8_lossy) {
        let (name, value) = setting.split_once('\n').unwrap_or((&setting, "true"));
        let how = if name.starts_with("remote.") { "--add" } else { "--replace-all" };
        copy.line(&["config", "--local", how, "--", name, value])?;
    }
    Ok(copy)
}
