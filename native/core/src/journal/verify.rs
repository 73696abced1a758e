//! Reads every record, so that damage shows now and not when a runtime comes to it.

use std::collections::HashSet;

use super::{
    Reader,
    keys::{self, Part},
};
use crate::{
    error::Result,
    record::{ActionRecord, ActionState, Intervention, SignalRecord, StepRecord, UnknownCall},
    types::{Blob, Name},
};

/// Checks that each record passes its checksum and decodes, and returns their number. `checked` hears of each.
pub fn records(journal: &Reader, mut checked: impl FnMut()) -> Result<u64> {
    let mut count = 0;
    journal.scan(&[], |key, value| {
        let table = key.get(..1).unwrap_or_default();
        match (table, keys::parse_data(key)) {
            (keys::ACTIONS, _) if keys::parse_action(key).is_some() => journal.decode::<ActionRecord>(value).map(drop),
            (keys::BOOT, _) => journal.decode::<u64>(value).map(drop),
            (_, Some((_, Part::Input))) => journal.decode::<Blob>(value).map(drop),
            (_, Some((_, Part::Step(_)))) => journal.decode::<StepRecord>(value).map(drop),
            (_, Some((_, Part::Signal(_)))) => journal.decode::<SignalRecord>(value).map(drop),
            (keys::INTERVENTIONS, _) => journal.decode::<Intervention>(value).map(drop),
            (keys::UNFINISHED, _) => journal.decode::<Name>(value).map(drop),
            (keys::UNKNOWN, _) => journal.decode::<UnknownCall>(value).map(drop),
            (keys::EXPIRY, _) if keys::parse_expiry(key).is_some() => journal.decode::<Name>(value).map(drop),
            _ => Err(journal.damaged("a key is not valid")),
        }?;
        count += 1;
        checked();
        Ok(())
    })?;
    Ok(count)
}

/// Checks that an embedded journal's tables agree, so that every action can resume and will expire.
pub fn references(journal: &Reader, mut checked: impl FnMut()) -> Result<()> {
    let mut unfinished = HashSet::new();
    journal.unfinished(|_, record| {
        unfinished.insert(record.uid);
        Ok(())
    })?;
    journal.actions(|name, record| {
        let fault = |what| journal.damaged(&format!("the request {:?} of {:?} {what}", &*name.request, &*name.action));
        if journal.get::<Blob>(&keys::input(record.uid))?.is_none() {
            return Err(fault("has no input"));
        }
        checked();
        match (&record.state, unfinished.contains(&record.uid)) {
            (ActionState::Ended(_), true) => Err(fault("has ended, but is listed as unfinished")),
            (ActionState::Ended(end), false) => {
                let expiry = journal.get::<Name>(&keys::expiry(end.at, record.uid))?;
                expiry.map(drop).ok_or_else(|| fault("would never expire"))
            }
            (_, false) => Err(fault("would never resume")),
            (_, true) => Ok(()),
        }
    })
}
