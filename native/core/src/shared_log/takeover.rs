//! Imports what earlier writers logged since the restored snapshot, and seals it.
//!
//! This also migrates a log of format 1: the new seal is the only file that says 2, and no earlier one changes.

use std::{collections::BTreeSet, ops::Range};

use super::{
    Refusal, Stop, fence,
    files::Files,
    history::History,
    messages::{FileOperation, LogAnswer, LogCut},
    names::{MARKERS, Point, SEALS, SEGMENTS, Writer},
    seal::Seal,
};

/// Key groups that have the same past.
struct Run {
    groups: Range<u32>,
    /// How far the restored snapshot goes.
    start: Point,
    ends: Vec<Point>,
}

struct Imported {
    runs: Vec<Run>,
    /// Of each writer's part.
    last_files: BTreeSet<String>,
    unfinished_segments: Vec<String>,
}

/// Comes before the marker, so that a restore that will be refused does not stop the job that is running.
pub fn inspect(files: &mut Files, log: &str, groups: &Range<u32>, restored: &[LogCut]) -> Result<(), Stop> {
    // For all key groups: the job cannot start unless each of its subtasks can.
    let floors = files.floors()?;
    for cut in restored {
        let start = Point::of_cut(cut)?;
        let has_passed = |floor: &Point| {
            floor.writer.replaces(&start.writer) || floor.writer == start.writer && floor.position > start.position
        };
        if floors.iter().any(has_passed) {
            return Err(Refusal::OutOfReach { restored: true }.into());
        }
    }
    if restored.is_empty() && !floors.is_empty() {
        return Err(Refusal::OutOfReach { restored: false }.into());
    }
    import(files, log, groups, restored, |_| true).map(drop)
}

/// The writer's marker must be there already.
pub fn take_over(files: &mut Files, log: &str, writer: Writer, restored: &[LogCut]) -> Result<LogAnswer, Stop> {
    fence::check(files, writer)?;
    // Before the seal, so that a history that cannot be read is never sealed.
    let Imported { runs, last_files, unfinished_segments } =
        import(files, log, &writer.groups(), restored, |other| *other < writer)?;
    // A writer that was killed in a commit can have left it whole, and only in this machine's cache.
    files.change(last_files.into_iter().map(|path| FileOperation::Sync { path }))?;
    let mut seal = Seal::default();
    runs.iter().for_each(|run| seal.add(run.groups.start, &run.ends));
    files.write(writer.seal_path(), &seal.encode())?;
    // A newer writer may have looked for this seal before it was there.
    fence::check(files, writer)?;
    Ok(LogAnswer::TakenOver { unfinished_segments })
}

fn import(
    files: &mut Files,
    log: &str,
    groups: &Range<u32>,
    restored: &[LogCut],
    is_older: impl Fn(&Writer) -> bool,
) -> Result<Imported, Stop> {
    let sealed = files.writers(SEALS)?;
    // Segments too, since they can outlast their writer's marker and seal.
    let mut others = files.writers(MARKERS)?;
    others.extend(files.writers(SEGMENTS)?);
    let mut history = History::read(files, groups, &sealed, others.into_iter().filter(is_older))?;
    let runs = runs(&history, groups, log, restored)?;

    let out_of_reach = || Refusal::OutOfReach { restored: !restored.is_empty() };
    let mut needed = Vec::new();
    for Run { groups, start, ends } in &runs {
        let first = ends.iter().position(|end| end.writer == start.writer).ok_or_else(out_of_reach)?;
        let from = |end: &Point| if end.writer == start.writer { start.position } else { 0 };
        needed.extend(ends[first..].iter().filter(|end| from(end) < end.position).map(|end| (groups, from(end), *end)));
    }
    history.list_segments(files, needed.iter().map(|(.., end)| end.writer))?;
    let (mut segments, mut last_files) = (Vec::new(), BTreeSet::new());
    for (groups, from, end) in needed {
        if from < history.floor(&end.writer) {
            return Err(out_of_reach().into());
        }
        segments.extend(history.part(groups, from, end)?.imports());
        last_files.extend(segments.last().map(|last| last.path.clone()));
    }
    files.import(segments)?;
    Ok(Imported { runs, last_files, unfinished_segments: history.unfinished })
}

fn runs(history: &History, groups: &Range<u32>, log: &str, restored: &[LogCut]) -> Result<Vec<Run>, Stop> {
    let points = restored.iter().map(Point::of_cut).collect::<Result<Vec<_>, _>>()?;
    let borders = points.iter().flat_map(|point| [point.writer.groups().start, point.writer.groups().end]);
    let mut runs: Vec<Run> = Vec::new();
    for groups in history.runs(groups, borders) {
        let cut = points.iter().zip(restored).find(|(point, _)| point.writer.owns_any(&groups));
        let start = cut.map_or(Point::ORIGIN, |(point, _)| *point);
        let ends = match history.ends(groups.start) {
            Some(ends) => ends,
            None if cut.is_some_and(|(_, cut)| !cut.savepoint && cut.log == log) => return Err(Refusal::Missing.into()),
            None => vec![start],
        };
        match runs.last_mut() {
            // Each run reads its segments anew.
            Some(last) if last.start == start && last.ends == ends => last.groups.end = groups.end,
            _ => runs.push(Run { groups, start, ends }),
        }
    }
    Ok(runs)
}
