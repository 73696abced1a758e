//! Single tasks: the names and bytes that they write, and what they refuse.

use pawl_core::shared_log::{
    answer,
    messages::{FileResult, LogAnswer, LogCut, LogRequest, LogTask},
};

use crate::{
    store::Store,
    subtask::{Ending, State, Task},
};

pub const OLDER: &str = "0000000001-00000000000000aa-0-5";
pub const WRITER: &str = "0000000002-00000000000000aa-0-5";

pub fn store_with(paths: &[&str]) -> Store {
    Store(paths.iter().map(|&path| (path.to_owned(), Vec::new())).collect())
}

pub fn run(store: &mut Store, task: LogTask) -> LogAnswer {
    finish(store, Task::new(task))
}

pub fn finish(store: &mut Store, mut task: Task) -> LogAnswer {
    loop {
        match task.step(store, &mut State::default()) {
            Some(Ending::Answered(answer)) => return answer,
            Some(Ending::NoSuchFile) => panic!("a file is missing"),
            None => {}
        }
    }
}

pub fn take_over(writer: &str) -> LogTask {
    LogTask::TakeOver { writer: writer.to_owned(), restored: Vec::new() }
}

fn is_fenced_by(marker: &str) -> bool {
    let mut store = store_with(&[&format!("markers/{WRITER}"), &format!("markers/{marker}")]);
    run(&mut store, LogTask::CheckFence { writer: WRITER.to_owned() }) != LogAnswer::Done
}

#[test]
fn a_marker_has_the_path_and_name_of_format_1() {
    let mut store = store_with(&["markers/0000000041-0000000000000001-7-9"]);
    run(&mut store, LogTask::Begin { first_group: 0, last_group: 5, nonce: u64::MAX - 1, restored: Vec::new() });
    assert!(store.0.contains_key("markers/0000000042-fffffffffffffffe-0-5"), "{:?}", store.0);
}

#[test]
fn writers_of_one_epoch_are_ordered_by_signed_nonces_as_in_format_1() {
    assert!(is_fenced_by("0000000002-7fffffffffffffff-5-9"));
    assert!(!is_fenced_by("0000000002-ffffffffffffffff-5-9"));
}

#[test]
fn names_that_no_writer_makes_fence_nobody() {
    for name in [
        "0000000003-00000000000000aa-0-5.crc",
        "+000000003-00000000000000aa-0-5",
        "0000000003-aa-0-5",
        "0000000003-00000000000000aa-0-4294967295",
        "18446744073709551615-00000000000000aa-0-5",
    ] {
        assert!(!is_fenced_by(name), "{name}");
    }
}

#[test]
fn a_seal_has_format_2_and_a_newer_one_is_refused() {
    let mut store = store_with(&[&format!("markers/{OLDER}")]);
    run(&mut store, take_over(OLDER));
    let seal = store.0.get_mut(&format!("seals/{OLDER}")).unwrap();
    assert_eq!(seal[..4], [2, 0, 0, 0]);

    *seal = [3_u32.to_le_bytes(), crc32fast::hash(&3_u32.to_le_bytes()).to_le_bytes()].concat();
    store.0.insert(format!("markers/{WRITER}"), Vec::new());
    let message = "The shared log memory has format 3, and this Pawl reads up to 2. Upgrade Pawl.".to_owned();
    assert_eq!(run(&mut store, take_over(WRITER)), LogAnswer::Refused { message });
}

#[test]
fn a_take_over_beside_a_clean_up_has_every_commit_or_fails() {
    let (mut succeeded, mut failed) = (false, false);
    for (take_over_steps, clean_up_steps) in (0..16).flat_map(|steps| (0..10).map(move |others| (steps, others))) {
        let mut store = store_with(&[&format!("markers/{OLDER}")]);
        run(&mut store, take_over(OLDER));
        finish(&mut store, Task::commit(OLDER, 0, &[(0, 1)]));
        finish(&mut store, Task::commit(OLDER, 1, &[(0, 2)]));
        store.0.insert(format!("markers/{WRITER}"), Vec::new());
        let mut clean_up =
            Task::new(LogTask::CleanUp { writer: OLDER.to_owned(), position: 2, written: 2, first_time: true });
        let (mut task, mut state) = (Task::new(take_over(WRITER)), State::default());

        let early = (0..take_over_steps).find_map(|_| task.step(&mut store, &mut state));
        (0..clean_up_steps).find_map(|_| clean_up.step(&mut store, &mut State::default()));
        match early.or_else(|| (0..).find_map(|_| task.step(&mut store, &mut state))) {
            Some(Ending::Answered(LogAnswer::TakenOver { .. })) => {
                assert_eq!(state[0], [1, 2], "after {take_over_steps} and {clean_up_steps} steps");
                succeeded = true;
            }
            Some(Ending::Answered(LogAnswer::Refused { message })) => {
                assert!(message.contains("no longer reaches back"), "{message}");
                failed = true;
            }
            other => assert!(matches!(other, Some(Ending::NoSuchFile))),
        }
    }
    assert!(succeeded && failed);
}

/// A log of two commits, of which the first has been cleaned up.
fn cleaned_log() -> Store {
    let mut store = store_with(&[&format!("markers/{OLDER}")]);
    run(&mut store, take_over(OLDER));
    finish(&mut store, Task::commit(OLDER, 0, &[(0, 1)]));
    finish(&mut store, Task::commit(OLDER, 1, &[(0, 2)]));
    run(&mut store, LogTask::CleanUp { writer: OLDER.to_owned(), position: 1, written: 2, first_time: true });
    store
}

fn cut_at(position: u64) -> Vec<LogCut> {
    vec![LogCut { log: "memory".to_owned(), writer: OLDER.to_owned(), position, savepoint: true }]
}

#[test]
fn an_inspection_refuses_what_a_take_over_would_and_writes_nothing() {
    let mut store = cleaned_log();
    let before = store.0.clone();
    let mut inspect = |restored| run(&mut store, LogTask::Inspect { first_group: 0, last_group: 5, restored });

    assert_eq!(inspect(cut_at(1)), LogAnswer::Done);
    for restored in [cut_at(0), Vec::new()] {
        let answer = inspect(restored);
        assert!(matches!(&answer, LogAnswer::Refused { message } if message.contains("no longer reaches back")));
    }
    assert_eq!(store.0, before);
}

#[test]
fn a_log_whose_marker_and_seal_have_expired_is_taken_over_by_a_newer_writer() {
    let mut store = cleaned_log();
    store.0.retain(|path, _| !path.starts_with("markers/") && !path.starts_with("seals/"));
    assert_eq!(run(&mut store, LogTask::Find), LogAnswer::Found { exists: true });

    let begin = LogTask::Begin { first_group: 0, last_group: 5, nonce: 0xaa, restored: Vec::new() };
    assert_eq!(run(&mut store, begin), LogAnswer::Begun { writer: WRITER.to_owned(), epoch: 2, created_log: false });
    let mut task = Task::new(LogTask::TakeOver { writer: WRITER.to_owned(), restored: cut_at(1) });
    let mut state = State::default();
    let ending = (0..).find_map(|_| task.step(&mut store, &mut state));
    assert!(matches!(ending, Some(Ending::Answered(LogAnswer::TakenOver { .. }))));
    assert_eq!(state[0], [2]);
}

#[test]
fn a_log_that_is_switched_off_gives_an_epoch_without_any_file() {
    let restored = vec![LogCut { log: String::new(), writer: WRITER.to_owned(), position: 0, savepoint: false }];
    let task = LogTask::Begin { first_group: 0, last_group: 5, nonce: 1, restored };
    let begun = answer(&LogRequest { log: String::new(), task, results: Vec::new() }).unwrap();
    assert!(matches!(begun, LogAnswer::Begun { epoch: 3, created_log: false, .. }), "{begun:?}");
}

#[test]
fn a_request_that_makes_no_sense_is_an_error() {
    let check = |writer: &str, results| {
        let task = LogTask::CheckFence { writer: writer.to_owned() };
        answer(&LogRequest { log: "log".to_owned(), task, results }).unwrap_err().to_string()
    };
    assert!(check("nobody", Vec::new()).contains("nobody does not name"));
    assert!(check(WRITER, vec![FileResult::Done]).contains("another kind's result"));
}
