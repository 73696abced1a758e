//! A subtask as the log sees one. A mutation is a key group and a number that no other has.

use std::ops::Range;

use pawl_core::{
    journal::segment::{self, Segment},
    shared_log::{
        answer,
        messages::{FileOperation, FileResult, LogAnswer, LogCut, LogRequest, LogTask, SegmentImport, Series},
        series,
    },
};

use crate::store::{Progress, Store};

pub const GROUPS: u32 = 6;
pub const LOG: &str = "memory";

pub type Mutation = (u32, u64);
/// The numbers of each key group's mutations, in order.
pub type State = [Vec<u64>; GROUPS as usize];

#[derive(Clone, Default)]
pub struct Snapshot {
    pub cuts: Vec<LogCut>,
    pub state: State,
}

/// A task that is under way, on the subtask's own thread or on its cleaner's.
pub struct Task {
    request: LogRequest,
    segment: Vec<u8>,
    pub next: FileOperation,
}

pub enum Ending {
    Answered(LogAnswer),
    NoSuchFile,
}

impl Task {
    pub fn new(task: LogTask) -> Self {
        let request = LogRequest { log: LOG.to_owned(), task, results: Vec::new() };
        let Ok(LogAnswer::Perform { mut operations }) = answer(&request) else { panic!("{request:?} needs no file") };
        Self { request, segment: Vec::new(), next: operations.remove(0) }
    }

    /// To a store that cannot append.
    pub fn commit(writer: &str, from: usize, mutations: &[Mutation]) -> Self {
        Self::commit_to(writer, from, mutations, false, None)
    }

    pub fn commit_to(
        writer: &str,
        from: usize,
        mutations: &[Mutation],
        can_append: bool,
        series: Option<Series>,
    ) -> Self {
        let stored = |&(shard, number): &Mutation| segment::Mutation {
            shard,
            key: number.to_le_bytes()[..].into(),
            value: None,
        };
        let from = from as u64;
        let segment = Segment { position: from, mutations: mutations.iter().map(stored).collect() }.encode();
        let (to, length) = (from + mutations.len() as u64, segment.len() as u64);
        Self {
            segment,
            ..Self::new(LogTask::Commit { writer: writer.to_owned(), from, to, length, retry: 0, can_append, series })
        }
    }

    /// Returns a commit's next try, as after a write or a listing that has failed.
    pub fn retried(&self) -> Option<Self> {
        let mut task = self.request.task.clone();
        let LogTask::Commit { retry, .. } = &mut task else { return None };
        *retry += 1;
        Some(Self { segment: self.segment.clone(), ..Self::new(task) })
    }

    /// A write that was reported as failed can still land.
    pub fn land(&self, store: &mut Store) {
        if matches!(self.next, FileOperation::WriteSegment { .. } | FileOperation::AppendSegment { .. }) {
            while matches!(store.step(&self.next, &self.segment), Progress::Unfinished) {}
        }
    }

    /// Takes one step of one file operation.
    pub fn step(&mut self, store: &mut Store, state: &mut State) -> Option<Ending> {
        let progress = match &self.next {
            FileOperation::Import { segments } => import(store, segments, state),
            operation => store.step(operation, &self.segment),
        };
        match progress {
            Progress::Finished(result) => self.request.results.push(result),
            Progress::Unfinished => return None,
            Progress::NoSuchFile => return Some(Ending::NoSuchFile),
        }
        match answer(&self.request).unwrap() {
            LogAnswer::Perform { mut operations } => self.next = operations.remove(0),
            last => return Some(Ending::Answered(last)),
        }
        None
    }
}

pub fn import(store: &Store, segments: &[SegmentImport], state: &mut State) -> Progress {
    for SegmentImport { path, series, from, first_group, last_group } in segments {
        let Some(bytes) = store.0.get(path) else { return Progress::NoSuchFile };
        let segments = match series.map_or(Ok(vec![&bytes[..]]), |span| series::split(bytes, span.from, span.to)) {
            Ok(segments) => segments,
            Err(reason) => return Progress::Finished(FileResult::Undecodable { path: path.clone(), reason }),
        };
        for segment in segments {
            let Segment { position, mutations } = Segment::decode(segment).expect("a torn segment is imported");
            let number = |key: &[u8]| u64::from_le_bytes(key.try_into().unwrap());
            let mutations: Vec<_> = mutations.iter().map(|it| (it.shard, number(&it.key))).collect();
            let wanted = mutations.iter().skip(from.saturating_sub(position) as usize);
            apply(state, wanted.filter(|(group, _)| (first_group..=last_group).contains(&group)));
        }
    }
    Progress::Finished(FileResult::Done)
}

pub fn apply<'a>(state: &mut State, mutations: impl IntoIterator<Item = &'a Mutation>) {
    mutations.into_iter().for_each(|&(group, number)| state[group as usize].push(number));
}

pub struct Subtask {
    /// Which start of the job it belongs to.
    pub attempt: usize,
    pub groups: Range<u32>,
    /// With what the take-over has imported.
    pub restored: Snapshot,
    pub writer: String,
    pub logged: Vec<Mutation>,
    /// Where its part of each completed checkpoint ends.
    pub checkpoints: Vec<usize>,
    pub task: Option<Task>,
    pub series: Option<Series>,
    pub clean_up: Option<Task>,
    /// Where its latest clean-up goes to.
    pub floor: Option<u64>,
    pub stalled_until: usize,
    /// It gets no records, and so never notices a newer marker.
    pub is_idle: bool,
}

impl Subtask {
    pub fn start(attempt: usize, groups: Range<u32>, restored: Snapshot, nonce: u64) -> Self {
        let (first_group, last_group) = (groups.start, groups.end - 1);
        Self {
            task: Some(Task::new(LogTask::Begin { first_group, last_group, nonce, restored: restored.cuts.clone() })),
            attempt,
            groups,
            restored,
            writer: String::new(),
            logged: Vec::new(),
            checkpoints: Vec::new(),
            clean_up: None,
            series: None,
            floor: None,
            stalled_until: 0,
            is_idle: false,
        }
    }

    pub fn state_at(&self, position: usize) -> State {
        let mut state = self.restored.state.clone();
        apply(&mut state, &self.logged[..position]);
        state
    }

    pub fn indexes(&self) -> Range<usize> {
        self.groups.start as usize..self.groups.end as usize
    }
}
