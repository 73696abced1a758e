//! `pawl list`

use pawl_core::types::Text;

use super::{Actions, document, name_cells, name_headings};
use crate::{
    args::Filter,
    model::{Summary, words},
    output::{Output, Table, counted},
    problem::Result,
    source::Source,
};

const NAMED_IDS: usize = 3;
const MESSAGE_CHARACTERS: usize = 100;

pub fn run(source: &Source, filter: &Filter, out: &mut Output) -> Result<()> {
    let mut actions = Vec::new();
    filter.visit(source, |_, summary| {
        actions.push(summary);
        Ok(())
    })?;
    out.either(&document(source, Actions { actions: &actions }), |out| {
        if actions.is_empty() {
            return out.line(if filter.is_empty() { "There are no actions." } else { "No action matches." });
        }
        let mut table = Table::default();
        table.row([name_headings(source), vec!["STATUS", "AGE", "DETAIL"]].concat());
        for action in &actions {
            let age = source.about.read_at.since(action.accepted_at);
            table.row([name_cells(source, &action.identity), vec![words(action.status), age, detail(action)]].concat());
        }
        out.table(&table)
    })
}

fn detail(action: &Summary) -> String {
    let mut parts = Vec::new();
    parts.extend((action.unknown_calls > 0).then(|| counted(action.unknown_calls, "unknown call")));
    parts.extend(action.cancelled.then(|| "cancelled".to_owned()));
    parts.extend(some_ids(&action.waiting_on).map(|ids| format!("waits on {ids}")));
    if let Some(failure) = &action.failure {
        let cut = failure.message.char_indices().nth(MESSAGE_CHARACTERS);
        parts.push(cut.map_or(failure.message.clone(), |(end, _)| format!("{}...", &failure.message[..end])));
    }
    parts.join("; ")
}

pub fn some_ids(ids: &[Text]) -> Option<String> {
    let named = ids.iter().take(NAMED_IDS).map(|id| &**id).collect::<Vec<_>>().join(", ");
    match ids.len() {
        0 => None,
        1..=NAMED_IDS => Some(named),
        all => Some(format!("{named} and {} more", all - NAMED_IDS)),
    }
}
