//! The report's page: a fixed document and script, and the journal as data.
//!
//! The data is lines of JSON, gzipped and in Base64. So no stored text is ever markup, a large journal stays a small
//! file, and the browser unpacks only the block that holds the action on show.

mod timeline;

use std::io::{self, Write};

use base64::{Engine, prelude::BASE64_STANDARD};
use flate2::{Compression, write::GzEncoder};
use serde::Serialize;

use self::timeline::Span;
use crate::{
    model::{Action, Event, Status, Step, Time},
    source::About,
};

/// Begins every report, and so tells one from a file that must not be overwritten.
pub const SIGNATURE: &str = "<!doctype html>\n<!-- pawl report -->\n";
const BLOCK_BYTES: usize = 1 << 20;

pub struct Page<W> {
    out: W,
    now: Time,
    index: Vec<Entry>,
    block: Vec<u8>,
    block_number: usize,
    lines_in_block: usize,
}

/// What the list needs of an action, and where its lines begin: first its own, and then one for each step.
#[derive(Serialize)]
struct Entry {
    uid: String,
    name: [String; 2],
    key: Option<String>,
    status: Status,
    accepted: u64,
    unknown: usize,
    /// Whether any of its calls was retried, cut off or reconciled.
    troubled: bool,
    changed: bool,
    steps: usize,
    block: usize,
    line: usize,
}

#[derive(Serialize)]
struct Row<'a> {
    #[serde(flatten)]
    step: &'a Step,
    troubled: bool,
    spans: Vec<Span>,
}

#[derive(Serialize)]
struct Index<'a> {
    journal: &'a About,
    filtered: bool,
    actions: &'a [Entry],
}

impl<W: Write> Page<W> {
    pub fn begin(mut out: W, now: Time) -> io::Result<Self> {
        write!(out, "{SIGNATURE}{}<style>\n{}</style>\n", include_str!("head.html"), include_str!("page.css"))?;
        out.write_all(include_bytes!("body.html"))?;
        Ok(Self { out, now, index: Vec::new(), block: Vec::new(), block_number: 0, lines_in_block: 0 })
    }

    pub fn add(&mut self, mut action: Action) -> io::Result<()> {
        action.shorten();
        let steps = std::mem::take(&mut action.steps);
        let summary = &action.summary;
        self.index.push(Entry {
            uid: summary.identity.uid.clone(),
            name: summary.identity.label(),
            key: summary.identity.key.clone(),
            status: summary.status,
            accepted: summary.accepted_at.0,
            unknown: summary.unknown_calls,
            troubled: steps.iter().any(is_troubled),
            changed: !action.changes.is_empty(),
            steps: steps.len(),
            block: self.block_number,
            line: self.lines_in_block,
        });
        self.line(&action)?;
        let horizon = summary.ended_at.unwrap_or(self.now);
        steps.iter().try_for_each(|step| {
            self.line(&Row { step, troubled: is_troubled(step), spans: timeline::spans(step, horizon) })
        })
    }

    /// Returns the number of actions.
    pub fn finish(mut self, journal: &About, filtered: bool) -> io::Result<usize> {
        self.end_block()?;
        let index = serde_json::to_vec(&Index { journal, filtered, actions: &self.index })?;
        write_data(&mut self.out, "index", &index)?;
        let scripts = [
            include_str!("common.js"),
            include_str!("timeline.js"),
            include_str!("action.js"),
            include_str!("list.js"),
        ];
        writeln!(self.out, "<script type=\"module\">\n{}</script>", scripts.join("\n"))?;
        self.out.flush().map(|()| self.index.len())
    }

    fn line(&mut self, content: &impl Serialize) -> io::Result<()> {
        serde_json::to_writer(&mut self.block, content)?;
        self.block.push(b'\n');
        self.lines_in_block += 1;
        if self.block.len() >= BLOCK_BYTES { self.end_block() } else { Ok(()) }
    }

    fn end_block(&mut self) -> io::Result<()> {
        write_data(&mut self.out, &format!("block-{}", self.block_number), &self.block)?;
        self.block.clear();
        (self.block_number, self.lines_in_block) = (self.block_number + 1, 0);
        Ok(())
    }
}

fn is_troubled(step: &Step) -> bool {
    let smooth = |event| matches!(event, Event::Started | Event::Succeeded);
    step.is_call() && (step.unknown || !step.history.iter().all(|moment| smooth(moment.event)))
}

fn write_data(out: &mut impl Write, id: &str, bytes: &[u8]) -> io::Result<()> {
    let mut packer = GzEncoder::new(Vec::new(), Compression::new(2));
    packer.write_all(bytes)?;
    writeln!(out, "<script type=\"text/plain\" id=\"{id}\">{}</script>", BASE64_STANDARD.encode(packer.finish()?))
}
