//! Single transitions: an event goes in, and these effects come out in this order.

use pawl_core::{
    journal::describe,
    machine::{
        Definition, Effect, Machine, Misuse, Settlement,
        spec::{CallSpec, JobEnd, KindSpec, NodeId, NodeSpec, Policy},
    },
    record::{Cancellation, Retry, SignalRecord, StepRecord, Thrown},
    types::{Millis, Text},
};

use crate::{
    program::label,
    simulation::{begin_awaits, machine, take_effects},
};

const NOTHING: [&str; 0] = [];
const POLICY: Policy = Policy { max_attempts: 2, initial_delay: 100, max_delay: 350, multiplier: 2.0, jitter: 0.0 };

/// A machine with a journal that loses nothing. A handle's id is its number.
struct Bench {
    machine: Machine,
    records: Vec<(Text, StepRecord)>,
}

impl Bench {
    fn new() -> Self {
        Self { machine: machine(0, Cancellation::None, (0..100).map(label).collect()), records: Vec::new() }
    }

    /// Returns a bench on which this call has been given job 1.
    fn running(call: &CallSpec) -> Self {
        let mut bench = Self::new();
        bench.await_last(0, [KindSpec::Call(call.clone())]).unwrap();
        bench.machine.grant(0, 1, None);
        bench.effects();
        bench
    }

    fn crash(&mut self) {
        self.effects();
        self.machine = Self::new().machine;
    }

    fn await_last<const N: usize>(&mut self, now: Millis, kinds: [KindSpec; N]) -> Result<(), Misuse> {
        let define = |(node, kind): (NodeId, _)| {
            let id = Text::from(node.to_string().as_str());
            let recorded = self.records.iter().rfind(|(found, _)| *found == id).map(|(_, record)| record.clone());
            Definition { spec: NodeSpec { node, kind }, recorded, signal: None, child_end: None }
        };
        let definitions = (0..).zip(kinds).map(define).collect();
        begin_awaits(&mut self.machine, now, definitions, &[N as NodeId - 1])
    }

    fn effects(&mut self) -> Vec<String> {
        let effects = take_effects(&mut self.machine);
        let describe = |effect| match effect {
            Effect::Record { id, record, .. } => {
                let text = describe::step(&record);
                let text = format!("record {} {}", &*id, &text[..text.rfind(" [").unwrap()]);
                self.records.push((id, record));
                text
            }
            Effect::Launch(job) if job.reconcile => format!("reconcile {} attempt {}", job.node, job.attempt),
            Effect::Launch(job) => format!("launch {} attempt {}", job.node, job.attempt),
            Effect::Interrupt { node, .. } => format!("interrupt {node}"),
            Effect::Settled { node, settlement: Settlement::Outcome { outcome, .. } } => {
                format!("settle {node} {}", describe::outcome(&outcome))
            }
            Effect::Settled { node, settlement } => format!("settle {node} {settlement:?}"),
            Effect::Replayed(id) => format!("replay {}", &*id),
            Effect::Resume { node, cancelled: false } => format!("resume {node}"),
            Effect::GaveUp { id, listed: true, .. } => format!("list {}", &*id),
            Effect::Pause { id, .. } => format!("pause {}", &*id),
            other => format!("{other:?}"),
        };
        effects.into_iter().map(describe).collect()
    }
}

fn call() -> KindSpec {
    KindSpec::Call(CallSpec::default())
}

fn value() -> JobEnd {
    JobEnd::Value(b"value"[..].into())
}

fn threw(reply_may_be_lost: bool, retry: Retry) -> JobEnd {
    JobEnd::Threw { thrown: Thrown { summary: "Oops".into(), detail: Default::default() }, reply_may_be_lost, retry }
}

#[test]
fn call_is_recorded_only_once_a_worker_is_free_and_then_before_it_runs() {
    let mut bench = Bench::new();
    bench.await_last(0, [call()]).unwrap();
    assert_eq!(bench.effects(), NOTHING);
    bench.machine.grant(0, 1, None);
    assert_eq!(bench.effects(), ["record 0 call: started, attempts: 1", "launch 0 attempt 1"]);
    bench.machine.job_ended(0, 0, 1, value());
    assert_eq!(bench.effects(), ["record 0 call: succeeded, attempts: 1", "settle 0 succeeded", "resume 0"]);
}

#[test]
fn recorded_outcome_replays_without_a_worker() {
    let mut bench = Bench::running(&CallSpec::default());
    bench.machine.job_ended(0, 0, 1, value());
    bench.crash();
    bench.await_last(0, [call()]).unwrap();
    assert_eq!(bench.effects(), ["replay 0", "settle 0 succeeded", "resume 0"]);
    assert!(!bench.machine.wants_worker());
}

#[test]
fn cut_off_call_is_reconciled_before_it_runs_again() {
    let spec = CallSpec { reconciler: true, ..CallSpec::default() };
    let mut bench = Bench::running(&spec);
    bench.crash();
    bench.await_last(0, [KindSpec::Call(spec)]).unwrap();
    bench.machine.grant(0, 2, None);
    assert_eq!(bench.effects(), ["record 0 call: in doubt (cut off by a crash), attempts: 1", "reconcile 0 attempt 1"]);
    bench.machine.job_ended(0, 0, 2, JobEnd::NeverHappened);
    bench.machine.grant(0, 3, None);
    assert_eq!(bench.effects()[1..], ["record 0 call: started, attempts: 2", "launch 0 attempt 2"]);
}

#[test]
fn cut_off_at_most_once_call_is_given_up() {
    let spec = CallSpec { at_most_once: true, policy: Some(POLICY.into()), ..CallSpec::default() };
    let mut bench = Bench::running(&spec);
    bench.crash();
    bench.await_last(0, [KindSpec::Call(spec)]).unwrap();
    assert_eq!(bench.effects()[2..], ["settle 0 unknown (cut off by a crash)", "resume 0"]);
}

#[test]
fn lost_reply_is_a_doubt_only_with_a_reconciler() {
    for (reconciler, expected) in [(true, "in doubt (Oops)"), (false, "failed (Oops)")] {
        let mut bench = Bench::running(&CallSpec { reconciler, ..CallSpec::default() });
        bench.machine.job_ended(0, 0, 1, threw(true, Retry::Never));
        assert_eq!(bench.effects()[0], format!("record 0 call: {expected}, attempts: 1"));
    }
}

#[test]
fn timeout_counts_from_the_beginning_of_the_job_and_beats_a_late_result() {
    let mut bench = Bench::running(&CallSpec { timeout: Some(10), ..CallSpec::default() });
    bench.machine.job_began(5, 0, 1);
    bench.machine.advance(14);
    assert_eq!(bench.effects(), NOTHING);
    bench.machine.advance(15);
    let unknown = "record 0 call: unknown (timed out), attempts: 1";
    assert_eq!(bench.effects(), ["interrupt 0", "list 0", unknown, "settle 0 unknown (timed out)", "resume 0"]);
    bench.machine.job_ended(16, 0, 1, value());
    assert_eq!(bench.effects(), NOTHING);
}

#[test]
fn back_off_and_budget_survive_a_crash() {
    let spec = CallSpec { policy: Some(POLICY.into()), ..CallSpec::default() };
    let mut bench = Bench::running(&spec);
    bench.machine.job_ended(10, 0, 1, threw(false, Retry::AfterBackoff));
    bench.crash();
    bench.await_last(50, [KindSpec::Call(spec)]).unwrap();
    assert_eq!((bench.machine.wants_worker(), bench.machine.next_timer()), (false, Some(110)));
    bench.machine.advance(110);
    bench.machine.grant(110, 2, None);
    bench.machine.job_ended(110, 0, 2, threw(false, Retry::AfterBackoff));
    assert_eq!(
        bench.effects()[2..],
        ["record 0 call: failed (Oops), attempts: 2", "settle 0 failed (Oops)", "resume 0"]
    );
}

#[test]
fn back_off_grows_to_its_cap_and_jitter_only_shortens_it() {
    assert_eq!([1, 2, 3, u32::MAX].map(|failures| POLICY.backoff(failures, 0)), [100, 200, 350, 350]);
    let delays: Vec<_> = (0..100).map(|seed| Policy { jitter: 0.5, ..POLICY }.backoff(1, seed)).collect();
    assert!(delays.iter().all(|delay| (50..=100).contains(delay)) && delays.iter().any(|&delay| delay < 60));
}

#[test]
fn closing_records_a_value_but_no_failure() {
    for (end, expected) in [(value(), "succeeded"), (threw(false, Retry::Never), "in doubt (cut off by a crash)")] {
        let mut bench = Bench::running(&CallSpec::default());
        bench.machine.close();
        bench.machine.job_ended(0, 0, 1, end);
        assert_eq!(bench.effects()[0], format!("record 0 call: {expected}, attempts: 1"));
    }
}

#[test]
fn timed_gather_keeps_its_outcomes_and_never_starts_the_rest() {
    let mut bench = Bench::new();
    let gather = KindSpec::Gather { children: vec![0, 1], limit: 1, timeout: Some(10) };
    bench.await_last(0, [call(), call(), gather]).unwrap();
    assert!(bench.machine.grant(0, 1, None) && !bench.machine.grant(0, 2, None));
    bench.machine.job_ended(5, 0, 1, value());
    bench.effects();
    bench.machine.advance(10);
    let timed_out = "record 1 call: failed (timed out), attempts: 0";
    assert_eq!(bench.effects(), [timed_out, "settle 1 failed (timed out)", "settle 2 Gathered", "resume 2"]);
}

#[test]
fn race_records_its_winner_before_it_cancels_the_losing_calls() {
    let mut bench = Bench::new();
    let entrants = vec![0, 1, 2];
    let kinds =
        [call(), KindSpec::Sleep { duration: 99 }, KindSpec::Signal { timeout: None }, KindSpec::Race { entrants }];
    bench.await_last(0, kinds).unwrap();
    bench.machine.grant(0, 1, None);
    bench.effects();
    bench.machine.signal(5, &"2".into(), SignalRecord { at: 5, value: Default::default() });
    assert_eq!(bench.effects()[2..5], ["record 3 race: won by \"2\"", "settle 3 Won { winner: 2 }", "interrupt 0"]);
    assert_eq!(bench.machine.next_timer(), Some(99));
}

#[test]
fn id_of_another_kind_stops_the_whole_await() {
    let mut bench = Bench::running(&CallSpec::default());
    bench.crash();
    let gather = KindSpec::Gather { children: vec![0, 1], limit: 2, timeout: None };
    let mismatch = bench.await_last(0, [KindSpec::Sleep { duration: 1 }, call(), gather]).unwrap_err();
    assert_eq!(mismatch.mismatched, Some(label(0)));
    assert!(mismatch.problem.contains("was recorded as a call, but is now a sleep"), "{mismatch:?}");
    assert!(bench.effects().is_empty() && !bench.machine.wants_worker());
}

#[test]
fn cancelling_groups_that_share_children_visits_each_once() {
    let mut bench = Bench::new();
    let level = |node: usize| match node as NodeId {
        0 | 1 => call(),
        node => KindSpec::Gather { children: vec![node - 1, node - 2], limit: 2, timeout: None },
    };
    bench.await_last(0, std::array::from_fn::<_, 100, _>(level)).unwrap();
    bench.machine.cancel(0, 99);
    assert_eq!(bench.effects().last_chunk().unwrap(), &["settle 99 Gathered", "resume 99"]);
}

#[test]
fn unknown_outcome_pauses_each_run_if_the_author_chose_that() {
    let spec = CallSpec { at_most_once: true, pause_if_unknown: true, ..CallSpec::default() };
    let mut bench = Bench::running(&spec);
    for _ in 0..2 {
        bench.crash();
        bench.await_last(0, [KindSpec::Call(spec.clone())]).unwrap();
        assert_eq!(bench.effects(), ["pause 0", "record 0 call: in doubt (cut off by a crash), attempts: 1"]);
        assert!(!bench.machine.wants_worker());
    }
}

/// The first release summed the halves of `UUID.nameUUIDFromBytes` of each child's label, and journals hold those sums.
#[test]
fn gather_without_an_id_has_the_label_that_the_first_release_gave_it() {
    let gather = |children: &[NodeId]| KindSpec::Gather { children: children.to_vec(), limit: 2, timeout: None };
    for (root, expected) in [(3, "739f4351-90cf-725a-68bf-247c04c2edd0"), (4, "931814fe-e3ad-721d-3dfa-a7ad325d6e33")] {
        let mut machine = machine(0, Cancellation::Requested, ["a", "é", "c", "", ""].map(Text::from).to_vec());
        let kinds = [call(), call(), call(), gather(&[1, 0]), gather(&[3, 2])];
        let define =
            |(node, kind)| Definition { spec: NodeSpec { node, kind }, recorded: None, signal: None, child_end: None };
        begin_awaits(&mut machine, 0, (0..).zip(kinds).map(define).collect(), &[root]).unwrap();
        let Effect::RecordCancellation(stored) = take_effects(&mut machine).remove(0) else { panic!("no label") };
        assert_eq!(stored, Cancellation::Delivered(format!("gather {expected}").into()));
    }
}

#[test]
fn dropped_await_is_recorded_once_and_replays_in_place_of_the_outcome() {
    let mut bench = Bench::running(&CallSpec { reconciler: true, ..CallSpec::default() });
    bench.machine.drop_await(0, 0);
    assert_eq!(bench.effects()[..2], [r#"RecordDrop { label: Text("0"), order: 2 }"#, "interrupt 0"]);
    bench.machine.grant(0, 2, None);
    bench.machine.job_ended(0, 0, 2, value());

    bench.crash();
    bench.machine.recall_drop("0".into(), 2);
    bench.await_last(0, [call()]).unwrap();
    assert_eq!(bench.effects(), ["replay 0", "settle 0 succeeded", "Dropped(0)"]);
    begin_awaits(&mut bench.machine, 0, Vec::new(), &[0]).unwrap();
    assert_eq!(bench.effects(), ["resume 0"]);
}

#[test]
fn new_call_with_a_derived_id_wants_no_worker_until_it_is_released() {
    let mut bench = Bench::new();
    bench.machine.hold_calls();
    bench.await_last(0, [KindSpec::Call(CallSpec { derived: true, ..CallSpec::default() })]).unwrap();
    assert_eq!((bench.machine.wants_worker(), bench.machine.first_held_derived_call()), (false, Some("0".into())));
    bench.machine.release_calls(0);
    assert_eq!((bench.machine.wants_worker(), bench.machine.first_held_derived_call()), (true, None));
}
