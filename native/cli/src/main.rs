//! The `pawl` command: reads a journal or a Flink job's shared log, and mends a stopped journal.

mod args;
mod commands;
mod flink;
mod java;
mod model;
mod output;
mod problem;
mod report;
mod source;

use std::process::ExitCode;

use clap::Parser;

use crate::{args::Arguments, output::Output};

fn main() -> ExitCode {
    let Arguments { command, json } = Arguments::parse();
    let mut out = Output::new(json);
    let result = commands::run(command, &mut out);
    result.and(out.flush()).map_or_else(|problem| problem.report(), |()| ExitCode::SUCCESS)
}
