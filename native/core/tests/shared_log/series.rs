//! Files that hold several commits: their bytes, when one ends, and what tells a cut-off commit from damage.

use pawl_core::shared_log::messages::{FileOperation, LogAnswer, LogTask, Series};

use crate::{
    requests::{OLDER, WRITER, finish, run, store_with, take_over},
    store::Store,
    subtask::{Ending, Mutation, State, Task},
};

/// With one mutation.
const COMMIT_BYTES: usize = 53;

struct Log {
    store: Store,
    series: Option<Series>,
    position: usize,
}

impl Log {
    /// Has a commit of one mutation for each number.
    fn with(numbers: &[u64]) -> Self {
        let mut store = store_with(&[&format!("markers/{OLDER}")]);
        run(&mut store, take_over(OLDER));
        let mut log = Self { store, series: None, position: 0 };
        numbers.iter().for_each(|&number| log.commit(&[(0, number)]));
        log
    }

    fn task(&self, mutations: &[Mutation]) -> Task {
        Task::commit_to(OLDER, self.position, mutations, true, self.series)
    }

    fn commit(&mut self, mutations: &[Mutation]) {
        let task = self.task(mutations);
        let LogAnswer::Committed { series } = finish(&mut self.store, task) else { panic!("the commit is refused") };
        (self.series, self.position) = (series, self.position + mutations.len());
    }

    fn clean_up(&mut self, position: u64, written: u64) {
        self.series = None;
        run(&mut self.store, LogTask::CleanUp { writer: OLDER.to_owned(), position, written, first_time: true });
    }

    /// Without leading zeros.
    fn names(&self) -> Vec<&str> {
        let prefix = format!("segments/{OLDER}/");
        self.store.0.keys().filter_map(|path| Some(path.strip_prefix(&prefix)?.trim_start_matches('0'))).collect()
    }

    fn file(&mut self, from: u64) -> &mut Vec<u8> {
        self.store.0.get_mut(&path(from)).unwrap()
    }

    fn take_over(mut self) -> Result<Vec<u64>, String> {
        self.store.0.insert(format!("markers/{WRITER}"), Vec::new());
        let (mut task, mut state) = (Task::new(take_over(WRITER)), State::default());
        match (0..).find_map(|_| task.step(&mut self.store, &mut state)) {
            Some(Ending::Answered(LogAnswer::TakenOver { .. })) => Ok(state[0].clone()),
            Some(Ending::Answered(LogAnswer::Refused { message })) => Err(message),
            _ => panic!("a file is missing"),
        }
    }
}

fn path(from: u64) -> String {
    format!("segments/{OLDER}/{from:016}-series")
}

#[test]
fn a_commit_is_a_header_and_its_segment() {
    let mut log = Log::with(&[7, 8]);
    let numbers = [1_u64, 2, 25].map(u64::to_le_bytes).concat();
    let header = [&numbers[..], &crc32fast::hash(&numbers).to_le_bytes()].concat();
    assert_eq!(log.file(0)[COMMIT_BYTES..][..28], header);
    assert_eq!(log.file(0).len(), 2 * COMMIT_BYTES);
}

#[test]
fn a_series_that_is_cut_anywhere_gives_its_whole_commits() {
    for length in 0..=3 * COMMIT_BYTES {
        let mut log = Log::with(&[7, 8, 9]);
        log.file(0).truncate(length);
        assert_eq!(log.take_over().unwrap(), [7, 8, 9][..length / COMMIT_BYTES]);
    }
}

#[test]
fn a_flipped_bit_in_any_header_is_damage() {
    for bit in (0..2).flat_map(|commit| commit * COMMIT_BYTES * 8..(commit * COMMIT_BYTES + 28) * 8) {
        let mut log = Log::with(&[7, 8]);
        log.file(0)[bit / 8] ^= 1 << (bit % 8);
        assert!(log.take_over().unwrap_err().contains("is not intact"), "bit {bit}");
    }
}

#[test]
fn a_last_commit_that_a_power_loss_has_left_with_blank_sectors_is_dropped() {
    // So many commits put the first sector's end in the last one's segment, and in its header.
    for earlier in [9, 19] {
        for blank in 1..8 {
            let mut log = Log::with(&vec![7; earlier]);
            log.commit(&[(0, u64::MAX); 70]);
            let start = earlier * COMMIT_BYTES;
            let new = log.file(0).iter_mut().enumerate().skip(start);
            new.filter(|(at, _)| blank >> (at / 512 - start / 512) & 1 == 1).for_each(|(_, byte)| *byte = 0);
            assert_eq!(log.take_over().unwrap(), vec![7; earlier], "{blank:b}");
        }
    }
}

#[test]
fn a_blank_sector_before_other_commits_is_damage() {
    let mut log = Log::with(&[7; 30]);
    log.file(0)[..512].fill(0);
    assert!(log.take_over().unwrap_err().contains("position 0 is not intact"));
}

#[test]
fn what_follows_a_sealed_part_is_ignored_whatever_it_is() {
    const BETWEEN: &str = "0000000001-00000000000000bb-0-5";
    let mut log = Log::with(&[7]);
    log.store.0.insert(format!("markers/{BETWEEN}"), Vec::new());
    run(&mut log.store, take_over(BETWEEN));
    log.file(0).extend([0xff; 100]);
    assert_eq!(log.take_over().unwrap(), [7]);
}

#[test]
fn a_take_over_makes_the_last_file_durable_before_it_seals_it() {
    let mut log = Log::with(&[7]);
    log.store.0.insert(format!("markers/{WRITER}"), Vec::new());
    let mut task = Task::new(take_over(WRITER));
    while task.next != (FileOperation::Sync { path: path(0) }) {
        assert!(task.step(&mut log.store, &mut State::default()).is_none(), "nothing is synced");
    }
    assert!(!log.store.0.contains_key(&format!("seals/{WRITER}")));
}

#[test]
fn a_series_before_the_last_must_not_be_short_or_missing() {
    let three_files = || {
        let mut log = Log::with(&[]);
        for number in 0..6 {
            log.series.take_if(|_| number % 2 == 0);
            log.commit(&[(0, number)]);
        }
        log
    };
    assert_eq!(three_files().take_over().unwrap(), [0, 1, 2, 3, 4, 5]);
    let mut short = three_files();
    short.file(2).pop();
    assert!(short.take_over().unwrap_err().contains("position 3 is missing"));
    for from in [0, 2] {
        let mut log = three_files();
        log.store.0.remove(&path(from));
        assert!(log.take_over().unwrap_err().contains(&format!("position {from} is missing")));
    }
}

#[test]
fn a_full_series_is_followed_by_another_and_a_large_commit_has_its_own_file() {
    let mut log = Log::with(&[1]);
    [6_000, 6_000, 12_000, 1].into_iter().for_each(|count| log.commit(&vec![(0, 1); count]));
    assert_eq!(log.names(), ["-series", "6001-series", "12001-0000000000024001-132018", "24001-series"]);
    assert_eq!(log.take_over().unwrap().len(), 24_002);
}

#[test]
fn a_further_try_has_its_own_file_and_replaces_what_the_first_has_left() {
    let mut log = Log::with(&[7]);
    let mut failed = log.task(&[(0, 8)]);
    failed.step(&mut log.store, &mut State::default());
    assert_eq!(finish(&mut log.store, failed.retried().unwrap()), LogAnswer::Committed { series: None });
    log.file(0).extend([0xff; 100]);
    assert_eq!(log.take_over().unwrap(), [7, 8]);
}

#[test]
fn clean_up_keeps_a_series_while_it_can_hold_a_commit_after_the_checkpoint() {
    let mut log = Log::with(&[7, 8]);
    log.clean_up(1, 2);
    assert_eq!(log.names(), ["-series"]);

    // A try that is under way, whose failed forerunner may be at the end of the series.
    let again = log.task(&[(0, 9)]).retried().unwrap();
    finish(&mut log.store, again);
    log.clean_up(2, 3);
    assert_eq!(log.names().len(), 2);

    // This commit begins after the clean-up has.
    log.position = 3;
    log.commit(&[(0, 10)]);
    log.clean_up(3, 3);
    assert_eq!(log.names(), ["3-series"]);
    log.clean_up(4, 4);
    assert_eq!(log.names(), [""; 0]);
}
