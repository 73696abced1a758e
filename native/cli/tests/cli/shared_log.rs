//! A Flink job's shared log: one that the operator wrote, and ones with the histories that are hard to bring about.

use std::fs;

use pawl_core::{
    encoding::append_message,
    journal::segment::{Mutation, Segment},
};
use serde_json::json;

use crate::kit::{Desk, accepted, column, started};

const ORIGIN: (&str, u64) = ("0000000000-0000000000000000-0-2147483647", 0);
const OLD: &str = "0000000001-00000000000000aa-0-1";
const LEFT: &str = "0000000002-00000000000000bb-0-0";
const RIGHT: &str = "0000000002-00000000000000cc-1-1";

impl Desk {
    fn marker(&self, writer: &str) {
        self.write(format!("j/markers/{writer}"), &1_u32.to_le_bytes());
    }

    fn seal(&self, writer: &str, first_group: u32, history: &[(&str, u64)]) {
        let mut body = Vec::new();
        append_message(&mut body, &(1_u32, first_group, history));
        self.marker(writer);
        self.write(format!("j/seals/{writer}"), &[&body[..], &crc32fast::hash(&body).to_le_bytes()].concat());
    }

    fn segment(&self, writer: &str, position: u64, mutations: Vec<Mutation>) -> String {
        let end = position + mutations.len() as u64;
        let bytes = Segment { position, mutations }.encode();
        let name = format!("j/segments/{writer}/{position:016}-{end:016}-{}", bytes.len());
        self.write(&name, &bytes);
        name
    }

    /// One writer with a request in each of two key groups, and then two rounds of calls. Returns its segments.
    fn log() -> (Self, [String; 3]) {
        let desk = Self::empty();
        desk.seal(OLD, 0, &[ORIGIN]);
        let segments = [
            desk.segment(OLD, 0, [accepted(0, 1, "left", b"1"), accepted(1, 2, "right", b"1")].concat()),
            desk.segment(OLD, 6, vec![started(0, 1, "left-1", 7), started(1, 2, "right-1", 7)]),
            desk.segment(OLD, 8, vec![started(0, 1, "left-2", 7), started(1, 2, "right-2", 7)]),
        ];
        (desk, segments)
    }

    fn unknown(&self, field: &str) -> Vec<String> {
        column(&self.json("unknown j")["calls"], field).into_iter().map(String::from).collect()
    }
}

#[test]
fn the_operators_stored_log_is_found_and_read() {
    let desk = Desk::copy_of("java/pawl-flink/src/test/fixtures/format-1/log");
    let before = desk.files();
    let list = desk.json("list j");
    assert_eq!([&list["journal"]["kind"], &list["journal"]["complete"]], [&json!("shared_log"), &json!(true)]);
    assert_eq!(desk.unknown("id"), ["cut-off-ship"]);

    let action = &desk.json("show j/fixture pay waiting")["actions"][0];
    assert_eq!([&action["key"], &action["status"], &action["waiting_on"][0]], ["b", "waiting", "approval"]);
    assert_eq!(action["input"]["json"], json!({"key": "b", "id": "waiting", "amount": 1}));
    assert_eq!(desk.json("stats j")["total"]["succeeded"], 1);
    assert!(desk.text("verify j").contains("intact") && desk.files() == before);
    desk.fails("retry j pay finished --yes", 6, "give it a control stream");
    desk.fails("terminate j pay waiting --reason old --yes", 6, "only a part of the job's state");
    desk.fails("backup j copy", 6, "savepoint");
}

#[test]
fn each_key_group_ends_where_its_own_successor_sealed() {
    let (desk, _) = Desk::log();
    desk.seal(LEFT, 0, &[ORIGIN, (OLD, 8)]);
    desk.seal(RIGHT, 1, &[ORIGIN, (OLD, 10)]);
    desk.segment(OLD, 10, vec![started(0, 1, "too-late", 7), started(1, 2, "too-late", 7)]);
    desk.segment(LEFT, 0, vec![started(0, 1, "left-3", 8)]);
    assert_eq!(desk.unknown("id"), ["left-1", "left-3", "right-1", "right-2"]);
    assert_eq!(desk.unknown("state"), ["cut_off", "started", "cut_off", "cut_off"]);
}

#[test]
fn a_writer_that_never_sealed_fences_and_decides_nothing() {
    let (desk, _) = Desk::log();
    assert_eq!(desk.unknown("state"), ["started"; 4]);
    desk.marker(LEFT);
    desk.write(format!("j/seals/{LEFT}"), b"torn");
    assert_eq!(desk.unknown("state"), ["cut_off"; 4]);
}

#[test]
fn writers_of_one_epoch_are_ordered_as_java_orders_them() {
    let (desk, _) = Desk::log();
    let (older, newer) = ("0000000002-ffffffffffffffff-0-1", "0000000002-0000000000000001-0-1");
    desk.seal(older, 0, &[ORIGIN, (OLD, 10)]);
    desk.seal(newer, 0, &[ORIGIN, (OLD, 8)]);
    assert_eq!(desk.unknown("id"), ["left-1", "right-1"]);
}

#[test]
fn a_series_that_the_operator_wrote_is_read_up_to_its_last_whole_commit() {
    let desk = Desk::copy_of("java/pawl-flink/src/test/fixtures/format-2/log");
    let before = desk.files();
    assert_eq!(desk.unknown("id"), ["cut-off-ship"]);
    assert!(desk.text("verify j").contains("intact"));

    let (name, bytes) = before.iter().find(|(name, _)| name.to_string_lossy().ends_with("-series")).unwrap();
    desk.write(name, &[bytes, &bytes[..10]].concat());
    assert_eq!(desk.unknown("id"), ["cut-off-ship"]);
    for (at, problem) in [(0, "is not intact"), (bytes.len() - 1, "fails its checksum")] {
        let mut damaged = bytes.clone();
        damaged[at] ^= 1;
        desk.write(name, &damaged);
        desk.fails("unknown j", 5, problem);
    }
}

#[test]
fn only_a_last_segment_may_be_unfinished() {
    let (desk, [_, middle, last]) = Desk::log();
    desk.write(last, b"PAWL");
    assert_eq!(desk.unknown("id"), ["left-1", "right-1"]);
    desk.write(&middle, b"PAWL");
    desk.fails("unknown j", 5, "fails its checksum");
}

#[test]
fn a_missing_segment_or_seal_is_damage() {
    let (desk, [_, middle, _]) = Desk::log();
    fs::remove_file(desk.path(middle)).unwrap();
    desk.fails("unknown j", 5, "at position 6 is missing");
    fs::remove_file(desk.path(format!("j/seals/{OLD}"))).unwrap();
    desk.fails("unknown j", 5, "the seal of");
}

#[test]
fn after_clean_up_the_calls_that_are_left_are_shown_without_their_names() {
    let (desk, [first, ..]) = Desk::log();
    desk.write(format!("j/floors/{OLD}@8"), b"");
    fs::remove_file(desk.path(first)).unwrap();
    assert_eq!(
        (desk.unknown("id"), desk.unknown("request")),
        (vec!["left-2".into(), "right-2".into()], vec!["?".into(); 2])
    );
    let shown = desk.run(&format!("show j {}", desk.unknown("uid")[0]));
    assert!(shown.out.contains("call left-2") && shown.err.contains("begins at a checkpoint"), "{}", shown.err);
}

#[test]
fn one_subtasks_clean_up_does_not_damage_anothers_history() {
    let desk = Desk::empty();
    desk.seal(LEFT, 0, &[ORIGIN, (OLD, 10)]);
    desk.seal(RIGHT, 1, &[ORIGIN, (OLD, 10)]);
    desk.segment(RIGHT, 0, vec![started(1, 2, "right-3", 8)]);
    desk.fails("unknown j", 5, "is missing");
    desk.write(format!("j/floors/{LEFT}@0"), b"");
    assert_eq!(desk.unknown("id"), ["right-3"]);
}

#[test]
fn a_log_that_began_from_a_savepoint_says_so() {
    let desk = Desk::empty();
    desk.seal(LEFT, 0, &[(OLD, 10)]);
    desk.segment(LEFT, 0, accepted(0, 1, "left", b"1"));
    let list = desk.json("list j");
    assert_eq!((column(&list["actions"], "request"), &list["journal"]["complete"]), (vec!["left"], &json!(false)));
}

#[test]
fn a_directory_with_several_logs_names_them() {
    let desk = Desk::empty();
    desk.write(format!("j/pawl/job/first/markers/{OLD}"), b"");
    desk.write(format!("j/pawl/job/second/markers/{OLD}"), b"");
    desk.fails("list j", 2, "j/pawl/job/second");
}
