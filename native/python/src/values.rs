//! The parts of messages that Python makes or reads. What is seldom sent crosses as plain lists and dicts, by serde.

use pawl_core::{
    machine::spec::{self, CallSpec, ChildSpec, KindSpec, NodeId, Policy},
    operations,
    options::{Header, RequestOptions},
    payload::{self, Exception},
    record::{self, Cause, Certainty, Outcome, Retry},
    types::{Blob, Millis, Name, Text, Uid},
};
use pyo3::{exceptions::PyValueError, prelude::*, types::PyBytes};
use serde::{Serialize, de::Deserialize};

/// Attempts, the first and the longest delay, the multiplier and the jitter.
pub type PolicyFields = (u32, Millis, Millis, f64, f64);
/// Whether a failure is worth another attempt, and after which delay if not the policy's own.
type Advice = (bool, Option<Millis>);
/// The class, message and state of an exception, and then of its causes.
type Chain = Vec<(String, String, String)>;

/// The earliest start, the delay, the key and the headers.
pub type OptionFields = (Millis, Millis, Option<String>, Vec<(String, String)>);

pub fn options((not_before, delay, key, headers): OptionFields) -> RequestOptions {
    let headers = headers.into_iter().map(|(name, value)| Header { name: name.into(), value: value.into() }).collect();
    RequestOptions { not_before, delay, key: key.map(Text::from), headers }
}

pub fn texts(strings: Vec<String>) -> Vec<Text> {
    strings.into_iter().map(Text::from).collect()
}

pub fn name(action: &str, request: &str) -> Name {
    Name { action: action.into(), scope: Blob::default(), request: request.into() }
}

pub fn policy((max_attempts, initial_delay, max_delay, multiplier, jitter): PolicyFields) -> Policy {
    Policy { max_attempts, initial_delay, max_delay, multiplier, jitter }
}

pub fn to_python<'py>(py: Python<'py>, value: &impl Serialize) -> PyResult<Bound<'py, PyAny>> {
    let json = serde_json::to_string(value).map_err(|error| PyValueError::new_err(error.to_string()))?;
    py.import("json")?.call_method1("loads", (json,))
}

/// Returns bytes for a value, and otherwise a [`Failure`].
pub fn outcome_to_python(py: Python<'_>, outcome: Outcome) -> PyResult<Bound<'_, PyAny>> {
    match outcome {
        Outcome::Value(value) => Ok(PyBytes::new(py, &value).into_any()),
        Outcome::Failure(failure) => Ok(Bound::new(py, Failure(failure))?.into_any()),
    }
}

pub fn outcome(outcome: &Bound<'_, PyAny>) -> PyResult<Outcome> {
    match outcome.cast::<PyBytes>() {
        Ok(value) => Ok(Outcome::Value(value.as_bytes().into())),
        Err(_) => Ok(Outcome::Failure(outcome.cast::<Failure>()?.get().0.clone())),
    }
}

fn retry(advice: Advice) -> Retry {
    match advice {
        (false, _) => Retry::Never,
        (true, delay) => delay.map_or(Retry::AfterBackoff, Retry::After),
    }
}

fn thrown(chain: &Chain) -> record::Thrown {
    let exceptions = chain.iter().map(|(class, message, state)| Exception {
        class,
        message: Some(message.as_str()).filter(|message| !message.is_empty()),
        state: state.as_bytes(),
    });
    payload::thrown(&exceptions.collect::<Vec<_>>())
}

/// What kind of handle a node is.
#[pyclass(frozen, module = "pawl._native")]
pub struct Spec(pub KindSpec);

#[pymethods]
impl Spec {
    #[staticmethod]
    #[allow(clippy::too_many_arguments)]
    fn call(
        reconciler: bool,
        knows_refusals: bool,
        at_most_once: bool,
        pause_if_unknown: bool,
        derived: bool,
        timeout: Option<Millis>,
        policy: Option<PolicyFields>,
        after_timeout: Option<Advice>,
        limit: Option<&str>,
    ) -> Self {
        let (policy, after_timeout) = (policy.map(self::policy).map(Box::new), after_timeout.map(retry));
        let spec = CallSpec {
            reconciler,
            knows_refusals,
            at_most_once,
            pause_if_unknown,
            derived,
            timeout,
            policy,
            after_timeout,
            limit: limit.map(Text::from),
        };
        Self(KindSpec::Call(spec))
    }

    #[staticmethod]
    fn sleep(duration: Millis) -> Self {
        Self(KindSpec::Sleep { duration })
    }

    #[staticmethod]
    fn signal(timeout: Option<Millis>) -> Self {
        Self(KindSpec::Signal { timeout })
    }

    #[staticmethod]
    fn gather(children: Vec<NodeId>, limit: u32, timeout: Option<Millis>) -> Self {
        Self(KindSpec::Gather { children, limit, timeout })
    }

    #[staticmethod]
    fn race(entrants: Vec<NodeId>) -> Self {
        Self(KindSpec::Race { entrants })
    }

    #[staticmethod]
    fn time() -> Self {
        Self(KindSpec::Time)
    }

    #[staticmethod]
    fn random(proposal: &[u8]) -> Self {
        Self(KindSpec::Random(proposal.into()))
    }

    #[staticmethod]
    fn child(action: &str, input: &[u8], options: OptionFields, detached: bool) -> Self {
        let options = self::options(options);
        Self(KindSpec::Child(Box::new(ChildSpec { action: action.into(), input: input.into(), options, detached })))
    }

    #[staticmethod]
    fn receive(channel: &str, timeout: Option<Millis>) -> Self {
        Self(KindSpec::Receive { channel: channel.into(), timeout })
    }

    #[staticmethod]
    fn publish(value: &[u8]) -> Self {
        Self(KindSpec::Publish(value.into()))
    }

    #[staticmethod]
    fn patch(retired: bool) -> Self {
        Self(KindSpec::Patch { retired })
    }
}

#[pyclass(frozen, module = "pawl._native")]
pub struct Failure(record::Failure);

#[pymethods]
impl Failure {
    #[new]
    fn new(chain: Chain) -> Self {
        Self(record::Failure { cause: Cause::Thrown(thrown(&chain)), certainty: Certainty::Known })
    }

    #[getter]
    fn cause(&self) -> &'static str {
        match self.0.cause {
            Cause::Thrown(_) => "thrown",
            Cause::Timeout => "timeout",
            Cause::Cancel | Cause::NoSignal => "cancel",
            Cause::Crash => "crash",
            Cause::Terminated(_) => "terminated",
        }
    }

    #[getter]
    fn started(&self) -> bool {
        self.0.certainty != Certainty::NotStarted
    }

    /// The reason that was given for terminating, or else a description.
    #[getter]
    fn reason(&self) -> String {
        if let Cause::Terminated(reason) = &self.0.cause {
            reason.to_string()
        } else {
            self.0.cause.describe().to_string()
        }
    }

    #[getter]
    fn chain(&self) -> Chain {
        let Cause::Thrown(thrown) = &self.0.cause else { return Vec::new() };
        let strings = |Exception { class, message, state }| {
            (class.to_owned(), message.unwrap_or_default().to_owned(), String::from_utf8_lossy(state).into_owned())
        };
        payload::chain(thrown).into_iter().map(strings).collect()
    }
}

#[pyclass(frozen, module = "pawl._native")]
pub struct JobEnd(pub spec::JobEnd);

#[pymethods]
impl JobEnd {
    #[staticmethod]
    fn value(value: &[u8]) -> Self {
        Self(spec::JobEnd::Value(value.into()))
    }

    #[staticmethod]
    fn threw(chain: Chain, reply_may_be_lost: bool, advice: Advice) -> Self {
        Self(spec::JobEnd::Threw { thrown: thrown(&chain), reply_may_be_lost, retry: retry(advice) })
    }

    #[staticmethod]
    fn never_happened() -> Self {
        Self(spec::JobEnd::NeverHappened)
    }

    #[staticmethod]
    fn cannot_tell() -> Self {
        Self(spec::JobEnd::CannotTell)
    }

    #[staticmethod]
    fn abandoned() -> Self {
        Self(spec::JobEnd::Abandoned)
    }
}

#[pyclass(frozen, module = "pawl._native")]
pub struct Change(pub operations::Change);

#[pymethods]
impl Change {
    #[staticmethod]
    fn signal(id: &str, value: &[u8]) -> Self {
        Self(operations::Change::Signal { id: id.into(), value: value.into() })
    }

    #[staticmethod]
    fn cancel() -> Self {
        Self(operations::Change::Cancel)
    }

    #[staticmethod]
    fn cancel_step(uid: u128, id: &str) -> Self {
        Self(operations::Change::CancelStep { uid: Uid(uid), id: id.into() })
    }

    #[staticmethod]
    fn resolve(uid: u128, call: &str, outcome: &Bound<'_, PyAny>) -> PyResult<Self> {
        Ok(Self(operations::Change::Resolve {
            call: call.into(),
            uid: Some(Uid(uid)),
            outcome: self::outcome(outcome)?,
        }))
    }

    #[staticmethod]
    fn dismiss(uid: u128, call: &str) -> Self {
        Self(operations::Change::Dismiss { uid: Uid(uid), call: call.into() })
    }

    #[staticmethod]
    fn terminate(reason: &str) -> Self {
        Self(operations::Change::Terminate { reason: reason.into() })
    }

    #[staticmethod]
    fn send(channel: &str, id: &str, value: &[u8]) -> Self {
        Self(operations::Change::Send { channel: channel.into(), id: id.into(), value: value.into() })
    }

    #[staticmethod]
    fn purge() -> Self {
        Self(operations::Change::Purge)
    }
}

/// Reads a variant without fields by its name.
pub fn variant<'a, T: Deserialize<'a>>(name: &'a str) -> PyResult<T> {
    let name = serde::de::value::BorrowedStrDeserializer::<serde::de::value::Error>::new(name);
    T::deserialize(name).map_err(|error| PyValueError::new_err(error.to_string()))
}
