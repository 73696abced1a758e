//! Everything that reaches the terminal passes through here, and so through [`escape`].

mod escape;
pub mod progress;
mod table;

use std::io::{self, BufWriter, StdoutLock, Write};

use serde::Serialize;

use self::escape::{JsonEscapes, escape};
pub use self::table::Table;
use crate::problem::{Exit, Problem, Result};

pub struct Output {
    stdout: BufWriter<StdoutLock<'static>>,
    pub json: bool,
}

impl Output {
    pub fn new(json: bool) -> Self {
        Self { stdout: BufWriter::new(io::stdout().lock()), json }
    }

    pub fn line(&mut self, text: &str) -> Result<()> {
        writeln!(self.stdout, "{}", escape(text)).map_err(failed)
    }

    pub fn table(&mut self, table: &Table) -> Result<()> {
        table.lines().try_for_each(|line| self.line(&line))
    }

    /// Prints `document` if JSON was asked for, and otherwise leaves the printing to `text`.
    pub fn either(&mut self, document: &impl Serialize, text: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        if !self.json {
            return text(self);
        }
        let mut serializer = serde_json::Serializer::with_formatter(&mut self.stdout, JsonEscapes);
        document.serialize(&mut serializer).map_err(|error| failed(error.into()))?;
        self.line("")
    }

    pub fn flush(&mut self) -> Result<()> {
        self.stdout.flush().map_err(failed)
    }
}

/// Tells the person something that is no part of the result.
pub fn note(text: &str) {
    aside(&format!("pawl: {text}"), "\n");
}

/// There is nowhere to report a failure of standard error.
pub fn aside(text: &str, end: &str) {
    let _ = write!(io::stderr(), "{}{end}", escape(text));
}

/// As in "1 call" and "2 calls".
pub fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn failed(error: io::Error) -> Problem {
    match error.kind() {
        io::ErrorKind::BrokenPipe => Exit::PipeClosed.because(""),
        _ => Exit::Io.because(format!("Cannot write the output: {error}.")),
    }
}
