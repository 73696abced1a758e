//! Says what a change will do, or why it cannot be made.

use pawl_core::{
    edit::{Change, Effect, Refusal, Request},
    journal::describe,
    record::Outcome,
};

use crate::{
    commands::no_such_action,
    model::Payload,
    problem::{Exit, Problem},
};

pub const LATE_FOR_GATHER: &str =
    "A timed gather of this action is past its deadline. If the signal is in that, it comes too late.";

/// Returns the effect's name in JSON, and its sentences.
pub fn effect(change: &Change, effect: &Effect) -> (&'static str, Vec<String>) {
    let given = given(change);
    let (name, sentences): (_, &[&str]) = match effect {
        Effect::Settles => ("settles", &[&given, "It does not run again, and no reconciler is asked."]),
        Effect::SettlesAndResumes => {
            ("settles_and_resumes", &[&given, "The action had failed. It is reopened, and goes on from this call."])
        }
        Effect::Dismisses => (
            "dismisses",
            &[
                "The action has gone on without knowing, so the call keeps its recorded outcome, and nothing runs again.",
                "The call leaves the list of unknown calls. Only whether it succeeded is noted.",
            ],
        ),
        Effect::Signals { awaited: true } => ("signals", &[&given]),
        Effect::Signals { awaited: false } => (
            "signals_early",
            &[&given, "The action is not waiting on this id now. It is kept in case the action comes to it."],
        ),
        Effect::ReplacesSignal => {
            ("replaces_signal", &[&given, "That replaces the value that was sent with pawl signal."])
        }
        Effect::Retries { in_doubt: false } => {
            ("retries", &["The call gets new attempts, under the same idempotency key. The other calls replay."])
        }
        Effect::Retries { in_doubt: true } => (
            "retries_unknown",
            &[
                "The call may have had its effect already. Its reconciler is asked first, if it has one.",
                "Otherwise it RUNS AGAIN under the same idempotency key, unless it is at-most-once.",
            ],
        ),
        Effect::Replays => (
            "replays",
            &[
                "No call can be given new attempts: the action's own code failed it, or a call that may not run again.",
                "It replays from its journal, and so fails the same way unless its code has changed.",
            ],
        ),
    };
    (name, sentences.iter().map(|&sentence| sentence.to_owned()).collect())
}

pub fn refusal(refusal: Refusal, request: &Request) -> Problem {
    let id = match &request.change {
        Change::Resolve { call: id, .. } | Change::Signal { id, .. } => &**id,
        Change::Retry => "",
    };
    let why = match refusal {
        Refusal::Journal(error) => return error.into(),
        Refusal::NoSuchAction => return no_such_action(&request.name.action, &request.name.request),
        Refusal::NoSuchCall => {
            return Exit::NotFound.because(format!("The action has no call \"{id}\". pawl show lists its calls."));
        }
        Refusal::NotInDoubt => format!("The call \"{id}\" is not in doubt. pawl unknown lists those that are."),
        Refusal::NotFailed => "The action has not failed. One that is unfinished resumes by itself.".to_owned(),
        Refusal::ActionEnded => "The action has ended, so no signal can reach it.".to_owned(),
        Refusal::NotASignal(kind) => format!("The id \"{id}\" is recorded as a {kind}, not as a signal."),
        Refusal::SignalHasValue => format!("The signal \"{id}\" has a value already, and the first one wins."),
        Refusal::SignalIsOver => format!("The wait for the signal \"{id}\" has timed out or was cancelled."),
    };
    Exit::Refused.because(why)
}

fn given(change: &Change) -> String {
    match change {
        Change::Resolve { outcome: Outcome::Value(value), .. } => {
            format!("The call returns {}", Payload::new(value.clone()))
        }
        Change::Resolve { outcome: Outcome::Failure(failure), .. } => {
            format!("The call throws {}", describe::cause(&failure.cause))
        }
        Change::Signal { id, value } => format!("The signal {} gets the value {}", &**id, Payload::new(value.clone())),
        Change::Retry => String::new(),
    }
}
