//! The action and `pr`, end to end against the mock services.

mod adversity;
mod changes;
mod dependents;
mod events;
mod given;
mod inputs;
mod missing_builds;
mod pr;
mod push;
mod readthedocs;
mod repository_urls;
mod shared_head;
mod sites;
mod skips;
mod sources;
mod workflows;

use crate::mock::World;

/// The conclusion of the newest check run.
fn conclusion(world: &World) -> String {
    world.state().conversation.checks.last().unwrap()["conclusion"].as_str().unwrap().to_owned()
}

/// The state of the newest commit status.
fn status_state(world: &World) -> String {
    world.state().conversation.statuses.last().unwrap()["state"].as_str().unwrap().to_owned()
}
