//! A class's work from its download to its grades, as an instructor runs it.

#[path = "../common/mod.rs"]
#[allow(dead_code)]
mod common;

mod choosing;
mod days;
mod downloads;
mod gradebook;
mod gradescope;
mod handing_back;
mod layouts;

use std::path::Path;

use common::{Run, folder, qubic_in};
use serde_json::Value;

type Files = Vec<(&'static str, Vec<u8>)>;

/// A program that can play, under this prefix.
fn player(prefix: &str) -> String {
    format!("{}(define (ABMakeMove) (ABPlay (random 64)))\n", include_str!("../tournament/player.scm"))
        .replace("AB", prefix)
}

/// One that also has a LegalMoveP.
fn fuller(prefix: &str) -> String {
    format!("{}(define ({prefix}LegalMoveP move) (not (member move {prefix}Game)))\n", player(prefix))
}

fn zip(files: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    let files = Vec::from_iter(files.iter().map(|(name, bytes)| (name.to_string(), bytes.as_ref().to_vec())));
    qubic::workflow::zip(&files).unwrap()
}

/// Runs qubic with these space-separated arguments.
fn run(place: impl AsRef<Path>, arguments: &str) -> Run {
    qubic_in(place, &Vec::from_iter(arguments.split(' ')))
}

#[track_caller]
fn json(place: impl AsRef<Path>, arguments: &str) -> Value {
    let run = run(place, arguments);
    serde_json::from_str(&run.output).unwrap_or_else(|_| panic!("{run:#?}"))
}

/// The JSON of a check that is quick, as it tries one function.
#[track_caller]
fn checked(place: impl AsRef<Path>, arguments: &str) -> Value {
    json(place, &format!("check {arguments} --only StartGame --format json"))
}

/// What a JSON pointer finds in each item of an array.
fn each(items: &Value, pointer: &str) -> Value {
    items.as_array().unwrap().iter().map(|item| item.pointer(pointer).cloned().unwrap_or_default()).collect()
}

#[track_caller]
fn assert_has(text: impl ToString, parts: &[&str]) {
    let text = text.to_string().replace('\\', "/");
    assert!(parts.iter().all(|part| text.contains(part)), "wanted {parts:#?} in:\n{text}");
}
