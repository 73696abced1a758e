//! Deletes the part of the log that no retained checkpoint needs.

use std::collections::BTreeSet;

use super::{
    Stop,
    files::Files,
    messages::FileOperation,
    names::{MARKERS, Point, SEGMENTS, Writer},
};

/// `first_time` holds until one of the writer's clean-ups has run to its end.
pub fn clean_up(files: &mut Files, writer: Writer, position: u64, written: u64, first_time: bool) -> Result<(), Stop> {
    // First, so that a restore of older state is refused and never given a log with a hole.
    files.create(Point { writer, position }.floor_path())?;
    let segments = Vec::from_iter(files.segments(&[writer])?.remove(0));
    let passed = segments.iter().enumerate().filter(|(index, segment)| {
        if !segment.is_series {
            segment.to <= position
        } else if written <= position {
            segment.from < written
        } else {
            // Strictly, since a try that failed can be at its end, and a newer writer may have taken that over.
            segments.get(index + 1).is_some_and(|next| next.from < position)
        }
    });
    files.change(passed.map(|(_, segment)| delete(writer.segment_path(segment))))?;

    // After this writer's own floor, so that the last of an older writer's successors sees those of them all.
    let floors = files.floors()?;
    let is_needless = |old: &Writer| writer.replaces(old) && is_passed(old, &floors);
    if first_time {
        for directory in [SEGMENTS, MARKERS] {
            let needless = files.writers(directory)?.into_iter().filter(is_needless);
            files.change(needless.flat_map(delete_writer))?;
        }
    }
    // An older writer's floor must outlast its segments, or their gap would look like damage.
    let old_floors = floors.iter().filter(|old| {
        if old.writer == writer { old.position < position } else { first_time && is_needless(&old.writer) }
    });
    files.change(old_floors.map(|floor| delete(floor.floor_path())))
}

/// Tells whether each key group of `old` has a newer writer that has cleaned up.
///
/// One successor's checkpoint is not enough. `old` may have begun between two subtasks of that job, and replaced one
/// that has been idle since. Then it holds that one's latest commits, and only its marker stops that one.
fn is_passed(old: &Writer, floors: &BTreeSet<Point>) -> bool {
    let successors = floors.iter().map(|floor| floor.writer).filter(|other| other.replaces(old));
    successors.fold(vec![old.groups()], |rest, successor| successor.without_own(&rest)).is_empty()
}

/// The marker goes last: it is how a clean-up that was cut off finds the rest.
fn delete_writer(writer: Writer) -> [FileOperation; 3] {
    let segments = FileOperation::Delete { path: writer.segments_path(), recursive: true };
    [segments, delete(writer.seal_path()), delete(writer.marker_path())]
}

fn delete(path: String) -> FileOperation {
    FileOperation::Delete { path, recursive: false }
}
