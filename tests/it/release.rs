//! The release step that rewrites `action.yml` and moves the tags, against a local remote.
#![cfg(unix)]

use std::fs;
use std::process::{Command, Output};

use tempfile::TempDir;

const ACTION: &str = include_str!("../../action.yml");
const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/.github/scripts/tag-release");

/// A checkout, with its remote in the folder `remote`.
struct Checkout(TempDir);

impl Checkout {
    fn with(action: &str) -> Self {
        let checkout = Self(TempDir::new().expect("a temporary folder"));
        fs::write(checkout.0.path().join("action.yml"), action).expect("a new file");
        for command in [
            "init --initial-branch main",
            "config user.name test",
            "config user.email test@example.invalid",
            "add action.yml",
            "commit --message start",
            "init --bare remote",
            "remote add origin ./remote",
            "push origin main",
        ] {
            checkout.git(command);
        }
        checkout
    }

    /// Apart from the user's own git settings and repository.
    fn run(&self, program: &str, arguments: &[&str]) -> Output {
        let mut command = Command::new(program);
        command.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path))).env("GIT_CONFIG_NOSYSTEM", "1");
        command.args(arguments).current_dir(self.0.path()).output().expect("the program runs")
    }

    fn git(&self, arguments: &str) -> String {
        let output = self.run("git", &arguments.split(' ').collect::<Vec<_>>());
        assert!(output.status.success(), "{output:?}");
        String::from_utf8_lossy(&output.stdout).into_owned()
    }

    fn release(&self, version: &str, image: &str) -> bool {
        self.git("switch --force main");
        self.run("bash", &[SCRIPT, version, image]).status.success()
    }

    fn published_action(&self, reference: &str) -> String {
        self.git(&format!("-C remote show {reference}:action.yml"))
    }
}

fn image(digit: &str) -> String {
    format!("registry.invalid/owner/xref-guard@sha256:{}", digit.repeat(64))
}

/// A release's own checkout is already pinned, so these tests put the line back.
fn action_with(image: &str) -> String {
    let line =
        |line: &str| if line.starts_with("  image: ") { format!("  image: {image}\n") } else { format!("{line}\n") };
    ACTION.lines().map(line).collect()
}

fn pinned(digit: &str) -> String {
    action_with(&format!("docker://{}", image(digit)))
}

#[test]
fn a_release_pins_the_image_and_moves_only_the_major_tag() {
    let checkout = Checkout::with(&action_with("Dockerfile"));
    assert!(checkout.release("0.1.0", &image("a")));
    assert!(checkout.release("0.2.0", &image("b")));

    assert_eq!(checkout.published_action("v0.1.0"), pinned("a"));
    assert_eq!(checkout.published_action("v0.2.0"), pinned("b"));
    assert_eq!(checkout.published_action("v0"), pinned("b"));
    assert!(checkout.published_action("main").contains("\n  image: Dockerfile\n"));
}

#[test]
fn a_version_is_released_once() {
    let checkout = Checkout::with(&action_with("Dockerfile"));
    assert!(checkout.release("1.0.0", &image("a")));
    assert!(!checkout.release("1.0.0", &image("b")));
    assert_eq!(checkout.published_action("v1.0.0"), pinned("a"));
    assert_eq!(checkout.published_action("v1"), pinned("a"));
}

#[test]
fn nothing_is_tagged_without_a_version_a_digest_and_a_line_to_rewrite() {
    let checkout = Checkout::with(&action_with("Dockerfile"));
    assert!(!checkout.release("0.1.0-rc1", &image("a")));
    assert!(!checkout.release("0.1.0", "registry.invalid/owner/xref-guard:0.1.0"));
    assert!(!checkout.release("0.1.0", &image("")));
    assert_eq!(checkout.git("-C remote tag"), "");

    let checkout = Checkout::with(&pinned("a"));
    assert!(!checkout.release("0.1.0", &image("b")));
    assert_eq!(checkout.git("-C remote tag"), "");
}
