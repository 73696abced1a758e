//! Who may write. A new writer writes its marker before it reads the log, and an old one lists the markers after it
//! has written. So the new one reads the old one's segment, or the old one sees the marker and starts no call.

use std::collections::BTreeSet;

use super::{
    Refusal, Stop,
    files::Files,
    messages::{FileOperation, LogAnswer, LogCut, Series},
    names::{MARKERS, Point, SEALS, SegmentName, Writer},
    series,
};

/// A job whose log is switched off has no files, and still needs an epoch.
pub fn begin(
    mut files: Option<&mut Files>,
    first_group: u32,
    last_group: u32,
    nonce: u64,
    restored: &[LogCut],
) -> Result<LogAnswer, Stop> {
    let mut earlier = files.as_mut().map(|files| known_writers(files)).transpose()?.unwrap_or_default();
    let created_log = files.is_some() && earlier.is_empty();
    for cut in restored {
        earlier.insert(Point::of_cut(cut)?.writer);
    }
    let epoch = earlier.last().map_or(0, |newest| newest.epoch) + 1;
    let writer = Writer { epoch, nonce: nonce.cast_signed(), first_group, last_group };
    if let Some(files) = files {
        files.create(writer.marker_path())?;
    }
    Ok(LogAnswer::Begun { writer: writer.to_string(), epoch, created_log })
}

/// Not by markers alone: they are a log's oldest files, and the first that a bucket's lifecycle rule deletes.
pub fn known_writers(files: &mut Files) -> Result<BTreeSet<Writer>, Stop> {
    let mut writers = files.writers(MARKERS)?;
    writers.extend(files.writers(SEALS)?);
    writers.extend(files.floors()?.iter().map(|floor| floor.writer));
    Ok(writers)
}

pub fn commit(
    files: &mut Files,
    writer: Writer,
    segment: SegmentName,
    series: Option<Series>,
) -> Result<LogAnswer, Stop> {
    files.change([match series {
        None => FileOperation::WriteSegment { path: writer.segment_path(&segment) },
        Some(Series { from, length, .. }) => FileOperation::AppendSegment {
            path: writer.segment_path(&SegmentName::series(from)),
            offset: length,
            header: series::header(&segment)[..].into(),
        },
    }])?;
    check(files, writer)?;
    Ok(LogAnswer::Committed { series: series.map(|series| series::extended(&series, &segment)) })
}

pub fn check(files: &mut Files, writer: Writer) -> Result<(), Stop> {
    let markers = files.writers(MARKERS)?;
    if markers.iter().any(|other| other.replaces(&writer)) {
        Err(Refusal::Fenced.into())
    } else if !markers.contains(&writer) {
        Err(Refusal::MarkerNotListed.into())
    } else {
        Ok(())
    }
}
