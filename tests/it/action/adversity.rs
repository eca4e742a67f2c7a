//! Services that fail, stall or never stop sending, and runs that are cancelled.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::thread;

use tempfile::TempDir;
use wiremock::ResponseTemplate;

use super::conclusion;
use crate::mock::{GUIDE, Service, World, refusal};

/// A server that reads each request and then does as told. Gives its address.
fn serve(answer: fn(&TcpStream, &str)) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        let mut still_open = Vec::new();
        for stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            answer(&stream, &lines.take_while(|line| !line.is_empty()).collect::<Vec<_>>().join("\n"));
            still_open.push(stream);
        }
    });
    url
}

#[test]
fn every_request_survives_one_server_error_and_one_rate_limit() {
    let world = World::with_broken_pull();
    world.hook(|state, seen| match state.requests.iter().filter(|other| other.path() == seen.path()).count() {
        1 => Some(refusal(429, "Slow down").insert_header("retry-after", "0")),
        2 if seen.service != Service::Storage => Some(ResponseTemplate::new(502).set_body_string("<html>")),
        _ => None,
    });
    world.hook(|state, seen| {
        let is_first = state.requests.iter().filter(|other| other.service == Service::Storage).count() == 1;
        (seen.service == Service::Storage && is_first).then(|| refusal(503, ""))
    });
    assert!(world.act(&[]).flags(&["nowhere"]).stderr.contains("trying again"));
    let posted = world.state().conversation.clone();
    assert_eq!((posted.review_bodies().len(), posted.threads.len(), posted.checks.len()), (1, 1, 1));
}

#[test]
fn an_outage_is_inconclusive_and_leaves_the_review_open() {
    let world = World::with_broken_pull();
    world.act(&[]).flags(&["nowhere"]);
    let threads = world.state().conversation.threads.clone();
    world.hook(|_, seen| (seen.service == Service::ReadTheDocs).then(|| refusal(503, "Down")));
    world.act(&[]).exits(3).notes("answered 503");
    assert_eq!(conclusion(&world), "failure");
    assert_eq!(world.state().conversation.threads, threads);
}

#[test]
fn an_outage_of_github_is_waited_through_only_once() {
    let world = World::with_broken_pull();
    world.hook(|_, seen| (!seen.is_write()).then(|| refusal(503, "Down")));
    let step = world.act(&[]);
    step.exits(3);
    assert_eq!(step.requests.iter().filter(|seen| seen.path() == "/graphql").count(), 1);
    assert_eq!(conclusion(&world), "failure");
}

#[test]
fn a_missing_permission_is_an_error_that_names_it() {
    let world = World::with_broken_pull();
    world.hook(|_, seen| seen.path().ends_with("/statuses").then(|| refusal(403, "Resource not accessible")));
    world.act(&[("on-inconclusive", "pass")]).exits(2).notes("`statuses: read`");
}

#[test]
fn every_garbled_answer_is_asked_for_again() {
    let world = World::with_broken_pull();
    world.hook(|state, seen| {
        let is_first = state.requests.iter().filter(|other| other.path() == seen.path()).count() == 1;
        let page = ResponseTemplate::new(200).set_body_raw("<html>", "text/html");
        (is_first && seen.service != Service::Storage && !seen.is_write()).then_some(page)
    });
    assert_eq!(world.act(&[]).flags(&["nowhere"]).report["new"][0]["line"], 14);
    assert_eq!(world.state().conversation.threads.len(), 1);
}

#[test]
fn a_rate_limit_of_graphql_is_waited_out_under_either_name() {
    let (world, mut names) = (World::with_broken_pull(), vec!["RATE_LIMIT", "RATE_LIMITED"]);
    world.hook(move |_, seen| {
        let name = (seen.path() == "/graphql").then(|| names.pop())??;
        Some(ResponseTemplate::new(200).set_body_json(serde_json::json!({ "errors": [{ "type": name }] })))
    });
    world.act(&[]).flags(&["nowhere"]);
    assert_eq!(world.state().conversation.reviews.len(), 1);
}

#[test]
fn a_server_that_never_answers_is_inconclusive() {
    let world = World::with_broken_pull();
    world.act(&[("readthedocs-url", &serve(|_, _| {})), ("wait", "1s")]).exits(3).notes("did not answer");
    assert_eq!(conclusion(&world), "failure");
}

#[test]
fn an_endless_download_is_refused_and_never_passes() {
    let url = serve(|mut stream, _| {
        stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n").unwrap();
        let lines = "build succeeded.\n".repeat(1 << 16);
        while stream.write_all(lines.as_bytes()).is_ok() {}
    });
    let step = World::with_broken_pull().act(&[("head-log", &url), ("on-inconclusive", "pass")]);
    step.exits(2).notes("larger than the limit of 512 MiB");
}

#[test]
fn requests_go_through_the_proxy_that_the_environment_names() {
    let proxy = serve(|mut stream, request| {
        assert!(request.starts_with("GET http://logs.test/base.log"));
        let log = "Running Sphinx v9.0.4\nbuilding [html]: all source files\nbuild succeeded.\n";
        write!(stream, "HTTP/1.1 200 OK\r\ncontent-length: {}\r\n\r\n{log}", log.len()).unwrap();
    });
    let (world, workspace) = (World::with_broken_pull(), TempDir::new().unwrap());
    let mut action = world.action(&workspace, &world.pull_request(), &[("base-log", "http://logs.test/base.log")]);
    action.env("HTTP_PROXY", proxy).env("NO_PROXY", "127.0.0.1");
    world.finished(&workspace, action.output().unwrap()).flags(&["long-gone", "nowhere"]);
}

#[cfg(unix)]
#[test]
fn a_signal_ends_the_wait_and_leaves_no_check() {
    for signal in ["INT", "TERM"] {
        let (world, workspace) = (World::new(), TempDir::new().unwrap());
        world.push(GUIDE, "Never built.");
        let mut child = world.action(&workspace, &world.pull_request(), &[("poll-interval", "30s")]).spawn().unwrap();
        let mut progress = BufReader::new(child.stderr.take().unwrap()).lines().map_while(Result::ok);
        progress.find(|line| line.contains("waiting for")).unwrap();
        std::process::Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]).status().unwrap();
        let step = world.finished(&workspace, child.wait_with_output().unwrap());
        assert!(step.exits(2).stdout.contains("interrupted") && step.wrote_nothing());
    }
}
