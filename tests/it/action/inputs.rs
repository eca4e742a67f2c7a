//! The inputs and the configuration, and that `action.yml` and the manual agree with them.

use regex::Regex;
use serde_yaml::Value;

use super::conclusion;
use crate::mock::{CONFIG, GUIDE, World, see};

fn metadata(section: &str) -> Vec<(String, Option<String>)> {
    let action: Value = serde_yaml::from_str(include_str!("../../../action.yml")).unwrap();
    let text = |value: &Value| value.as_str().map(str::to_owned);
    action[section].as_mapping().unwrap().iter().map(|(name, it)| (text(name).unwrap(), text(&it["default"]))).collect()
}

#[test]
fn the_manual_lists_the_inputs_and_outputs_of_action_yml() {
    let row = Regex::new(r"(?m)^\| `([a-z-]+)` \| (?:`([^`|]+)` \|)?").unwrap();
    for (heading, section) in [("## Inputs", "inputs"), ("## Outputs", "outputs")] {
        let text =
            include_str!("../../../docs/action.md").split(heading).nth(1).unwrap().split("\n## ").next().unwrap();
        let rows = row.captures_iter(text).map(|row| (row[1].to_owned(), row.get(2).map(|it| it.as_str().to_owned())));
        assert_eq!(rows.collect::<Vec<_>>(), metadata(section));
    }
}

#[test]
fn the_action_takes_the_defaults_and_sets_the_outputs_of_action_yml() {
    let inputs = metadata("inputs");
    let defaults = inputs.iter().skip(1).map(|(name, default)| (name.as_str(), default.as_deref().unwrap_or_default()));
    let step = World::with_broken_pull().act(&defaults.collect::<Vec<_>>());
    step.flags(&["nowhere"]);
    let outputs: Vec<_> = step.outputs.lines().map(|line| (line.split('=').next().unwrap().to_owned(), None)).collect();
    assert_eq!(outputs, metadata("outputs"));
}

#[test]
fn a_bad_input_is_named_before_anything_is_asked() {
    let world = World::with_broken_pull();
    let cases = [
        ("fail-on", "always", "`fail-on`: `always` is not one of new-references, new-warnings, never"),
        ("wait", "30", "`wait`: expected a time with its unit"),
        ("poll-interval", "0s", "above zero"),
        ("review", "no", "neither true nor false"),
        ("source", "artifact", "needs the name"),
        ("source", "file", "needs both"),
        ("config", "../x.yml", "from the top of the repository"),
        ("base-log", "ftp://user:secret@example.test/log", "https://"),
        ("github-token", "two secret words", "holds a space"),
    ];
    for (input, value, words) in cases {
        let step = world.act(&[(input, value)]);
        assert!(step.exits(2).stdout.contains(words) && step.requests.is_empty(), "{}", step.stdout);
    }
}

#[test]
fn without_a_review_the_check_and_the_summary_remain() {
    let world = World::with_broken_pull();
    assert!(world.act(&[("review", "false")]).flags(&["nowhere"]).summary.contains("nowhere"));
    assert_eq!(conclusion(&world), "failure");
    assert!(world.state().conversation.reviews.is_empty());
}

#[test]
fn policies_change_the_check_and_not_the_verdict() {
    let world = World::with_broken_pull();
    assert!(world.act(&[("fail-on", "never")]).exits(0).outputs.contains("verdict=fail"));
    world.build(&world.push("docs/conf.py", "raise"));
    world.act(&[("fail-on", "never")]).exits(3);
    assert!(world.act(&[("on-inconclusive", "pass")]).exits(0).outputs.contains("verdict=inconclusive"));
    assert_eq!(conclusion(&world), "neutral");
}

#[test]
fn the_waiver_is_read_from_the_api_and_covers_an_inconclusive_run_too() {
    let world = World::new();
    world.build(&world.commit(CONFIG, "waiver-label: let-it-be"));
    world.build(&world.push(GUIDE, &see("nowhere")));
    let before_the_label = world.pull_request();
    assert!(world.act(&[]).flags(&["nowhere"]).summary.contains("can add the label `let-it-be`"));
    world.state().labels.push("Let-It-Be");
    let step = world.act_on(&before_the_label, &[]);
    assert!(step.exits(0).outputs.contains("verdict=fail\nnew=1") && step.summary.contains("let-it-be"));
    assert_eq!(conclusion(&world), "neutral");
    world.build(&world.push("docs/conf.py", "raise"));
    assert!(world.act(&[]).exits(0).outputs.contains("verdict=inconclusive"));
}

#[test]
fn a_pull_request_cannot_excuse_itself_but_is_warned_of_a_bad_configuration() {
    let world = World::with_broken_pull();
    world.build(&world.push(CONFIG, "ignore: [{ target: '*' }]"));
    world.act(&[]).flags(&["nowhere"]).notes("counts once it is merged");
    world.build(&world.push(CONFIG, "pahts: []"));
    world.act(&[]).flags(&["nowhere"]).notes("would fail every check");
}

#[test]
fn an_invalid_configuration_fails_the_check_until_a_change_repairs_it() {
    let world = World::new();
    world.build(&world.commit(CONFIG, "\nignroe: [{ target: nowhere }]"));
    world.build(&world.push(GUIDE, &see("nowhere")));
    world.act(&[("on-inconclusive", "pass")]).exits(2).notes("line 2");
    assert_eq!(conclusion(&world), "failure");
    world.build(&world.push_edit(CONFIG, |text| text.replace("ignroe", "ignore")));
    world.act(&[]).exits(0).notes("that this pull request fixes");
}
