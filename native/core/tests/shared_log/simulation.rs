//! A job that commits, retries, checkpoints, cleans up, dies and rescales, one file operation at a time. The
//! subtasks of its earlier attempts go on until the log stops them.
//!
//! The model is one list for each key group, which only grows. Each take-over must give all of it, and beyond it only
//! what the last owner was still writing.

use std::collections::{BTreeMap, BTreeSet};

use pawl_core::shared_log::{
    Stop,
    contents::Contents,
    messages::{FileResult, LogAnswer, LogCut, LogTask},
};

use crate::{
    store::{Progress, Store},
    subtask::{Ending, GROUPS, LOG, Snapshot, State, Subtask, Task, import},
};

const STEPS: usize = 1500;

#[derive(Default)]
pub struct Simulation {
    random: u64,
    now: usize,
    store: Store,
    subtasks: Vec<Subtask>,
    /// The tries of commits that have been given up.
    failed_tries: Vec<Task>,
    attempt: usize,
    parallelism: usize,
    retained: usize,
    can_append: bool,
    snapshots: Vec<Snapshot>,
    /// What calls may have been started on.
    acknowledged: State,
    /// The same, with the commit that its owner has under way.
    written: State,
    /// Who last took each key group over.
    owners: [String; GROUPS as usize],
    reached: BTreeSet<&'static str>,
}

impl Simulation {
    /// Returns what kinds of thing have happened.
    pub fn run(seed: u64) -> BTreeSet<&'static str> {
        let mut job = Self { random: seed, snapshots: vec![Snapshot::default()], ..Self::default() };
        job.retained = 1 + job.below(3);
        job.can_append = job.below(2) == 0;
        job.restart();
        while job.now < STEPS {
            job.now += 1;
            let index = job.below(job.subtasks.len());
            match job.below(400) {
                0 => job.end(index),
                1 => job.restart(),
                2..5 => job.subtasks[index].stalled_until = job.stall(),
                5..10 if job.subtasks[index].attempt < job.attempt => job.end(index),
                5..25 => job.checkpoint(),
                25..60 => job.commit(index),
                60..140 => job.clean_up(index),
                140..150 => job.retry(index),
                150..153 => job.failed_tries.pop().into_iter().for_each(|task| task.land(&mut job.store)),
                _ if job.now >= job.subtasks[index].stalled_until => job.step(index),
                _ => {}
            }
        }
        job.restore_undisturbed();
        job.read_without_a_snapshot();
        job.reached
    }

    fn restart(&mut self) {
        self.attempt += 1;
        self.parallelism = 1 + self.below(3);
        let chosen = self.below(self.snapshots.len());
        let count = self.parallelism as u32;
        for index in 0..count {
            let groups = index * GROUPS / count..(index + 1) * GROUPS / count;
            let nonce = self.next();
            let subtask = Subtask::start(self.attempt, groups, self.snapshots[chosen].clone(), nonce);
            let stalled_until = if self.below(2) == 0 { self.stall() } else { 0 };
            let is_idle = self.below(3) == 0;
            self.subtasks.push(Subtask { stalled_until, is_idle, ..subtask });
        }
        // The subtasks of two attempts then race to begin.
        if self.now < STEPS && self.below(3) == 0 {
            self.restart();
        }
    }

    /// Long enough for another subtask to take over and commit.
    fn stall(&mut self) -> usize {
        self.now + self.below(500)
    }

    fn end(&mut self, index: usize) {
        if self.subtasks.remove(index).attempt == self.attempt {
            self.restart();
        }
    }

    fn commit(&mut self, index: usize) {
        let groups = self.subtasks[index].groups.clone();
        let mutations: Vec<_> =
            (0..=self.below(3)).map(|_| (groups.start + self.below(groups.len()) as u32, self.next())).collect();
        // As when a series is full, or a commit is too large for one.
        let (continues, fits) = (self.below(4) > 0, self.below(8) > 0);
        let subtask = &mut self.subtasks[index];
        if subtask.task.is_none() && !subtask.is_idle {
            let (from, series) = (subtask.logged.len(), subtask.series.take().filter(|_| continues));
            self.reached.extend(series.map(|_| "appended"));
            subtask.task = Some(Task::commit_to(&subtask.writer, from, &mutations, self.can_append && fits, series));
            for &(group, number) in &mutations {
                if self.owners[group as usize] == subtask.writer {
                    self.written[group as usize].push(number);
                }
            }
            subtask.logged.extend(mutations);
        }
    }

    fn retry(&mut self, index: usize) {
        let task = &mut self.subtasks[index].task;
        if let Some(again) = task.as_ref().and_then(Task::retried) {
            self.failed_tries.extend(task.replace(again));
            self.reached.insert("retried");
        }
    }

    fn step(&mut self, index: usize) {
        let subtask = &mut self.subtasks[index];
        let Some(task) = &mut subtask.task else { return };
        let Some(ending) = task.step(&mut self.store, &mut subtask.restored.state) else { return };
        subtask.task = None;
        match ending {
            Ending::Answered(LogAnswer::Begun { writer, .. }) => {
                subtask.writer.clone_from(&writer);
                subtask.task = Some(Task::new(LogTask::TakeOver { writer, restored: subtask.restored.cuts.clone() }));
            }
            Ending::Answered(LogAnswer::TakenOver { unfinished_segments }) => {
                self.reached.extend(unfinished_segments.first().map(|_| "unfinished segment"));
                self.took_over(index);
            }
            Ending::Answered(LogAnswer::Committed { series }) => {
                subtask.series = series;
                let state = subtask.state_at(subtask.logged.len());
                for group in subtask.indexes() {
                    assert_eq!(self.owners[group], subtask.writer, "a replaced writer's commit is acknowledged");
                    self.acknowledged[group].clone_from(&state[group]);
                }
            }
            Ending::Answered(LogAnswer::Refused { message }) => {
                let fenced = message.contains("has taken over");
                self.reached.extend(fenced.then_some("fenced"));
                self.reached.extend(message.contains("no longer reaches back").then_some("out of reach"));
                // An earlier attempt's snapshot may have been given up, and its files deleted.
                assert!(fenced || subtask.attempt < self.attempt, "{message}");
                self.end(index);
            }
            Ending::Answered(other) => panic!("{other:?}"),
            Ending::NoSuchFile => self.end(index),
        }
    }

    fn took_over(&mut self, index: usize) {
        let subtask = &mut self.subtasks[index];
        for group in subtask.indexes() {
            let state = &subtask.restored.state[group];
            assert!(state.starts_with(&self.acknowledged[group]), "{} has lost a commit", subtask.writer);
            assert!(self.written[group].starts_with(state), "{} has what was never committed", subtask.writer);
            self.reached.extend((subtask.restored.cuts.is_empty() && !state.is_empty()).then_some("imported"));
            self.acknowledged[group].clone_from(state);
            self.written[group].clone_from(state);
            self.owners[group].clone_from(&subtask.writer);
        }
    }

    /// A snapshot completes only once the log has reached it, but it can lie within a segment.
    fn checkpoint(&mut self) {
        let first = self.subtasks.len() - self.parallelism;
        if self.subtasks[first..].iter().any(|subtask| subtask.task.is_some()) {
            return;
        }
        let mut snapshot = Snapshot::default();
        for index in first..self.subtasks.len() {
            let (back, is_told) = (self.below(3), self.below(4) > 0);
            let subtask = &mut self.subtasks[index];
            let position =
                subtask.logged.len().saturating_sub(back).max(subtask.checkpoints.last().map_or(0, |last| *last));
            subtask.checkpoints.push(position);
            snapshot.state[subtask.indexes()].clone_from_slice(&subtask.state_at(position)[subtask.indexes()]);
            let writer = subtask.writer.clone();
            snapshot.cuts.push(LogCut {
                log: LOG.to_owned(),
                writer: writer.clone(),
                position: position as u64,
                savepoint: false,
            });

            let oldest = subtask.checkpoints.iter().nth_back(self.retained - 1).map(|&position| position as u64);
            let is_due = is_told && subtask.clean_up.is_none();
            if let Some(position) = oldest.filter(|&position| is_due && subtask.floor < Some(position)) {
                let (written, first_time) = (subtask.logged.len() as u64, subtask.floor.is_none());
                subtask.clean_up = Some(Task::new(LogTask::CleanUp { writer, position, written, first_time }));
                subtask.series = None;
                subtask.floor = Some(position);
            }
        }
        self.snapshots.push(snapshot);
        self.snapshots.drain(..self.snapshots.len().saturating_sub(self.retained));
    }

    fn clean_up(&mut self, index: usize) {
        let subtask = &mut self.subtasks[index];
        if let Some(ending) =
            subtask.clean_up.as_mut().and_then(|task| task.step(&mut self.store, &mut State::default()))
        {
            assert!(matches!(ending, Ending::Answered(LogAnswer::Done)));
            subtask.clean_up = None;
            self.reached.insert("cleaned up");
        }
    }

    /// Whatever has happened, a job that is left alone gets going.
    fn restore_undisturbed(&mut self) {
        self.subtasks.clear();
        self.restart();
        let attempt = self.attempt;
        while let Some(index) = self.subtasks.iter().position(|subtask| subtask.task.is_some()) {
            self.step(index);
            assert_eq!(self.attempt, attempt, "an undisturbed take-over has failed");
        }
    }

    /// The command sees the end of what the operator has, or all of it if it says so.
    fn read_without_a_snapshot(&mut self) {
        let mut results = Vec::new();
        let contents = loop {
            match Contents::read(&results) {
                Ok(contents) => break contents,
                Err(Stop::Perform(operations)) => match self.store.step(&operations[0], &[]) {
                    Progress::Finished(result) => results.push(result),
                    _ => panic!("{:?} fails", operations[0]),
                },
                Err(stop) => panic!("{stop:?}"),
            }
        };
        let mut state = State::default();
        let oldest_first: BTreeMap<_, _> =
            contents.parts.iter().map(|part| ((part.writer, part.groups.start), part)).collect();
        for part in oldest_first.values() {
            let segments: Vec<_> = part.imports().collect();
            assert!(matches!(import(&self.store, &segments, &mut state), Progress::Finished(FileResult::Done)));
        }
        let oldest = &self.snapshots[0].state;
        for ((read, all), in_snapshot) in state.iter().zip(&self.acknowledged).zip(oldest) {
            assert!(all.ends_with(read) && (read == all || !contents.complete), "{read:?} is not the end of {all:?}");
            assert!(read.len() + in_snapshot.len() >= all.len(), "the command misses what a restore imports");
            self.reached.extend(read.first().map(|_| "read"));
        }
    }

    fn below(&mut self, bound: usize) -> usize {
        (self.next() >> 32) as usize % bound
    }

    /// A linear congruential generator, which gives no number twice.
    fn next(&mut self) -> u64 {
        self.random = self.random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        self.random
    }
}
