//! Reads the fleets that `fleet:` names, and adds them to the sum of the other sources.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::UNIX_EPOCH;

use anyhow::{bail, ensure};
use operf_analysis::{Grouping, Specification, Sum};
use operf_cli::{notice, warning};
use operf_fleet::{Access, Address, Answer, Fleet};
use operf_profile::{ImportingNote, LabelKey, Note, Profile, Query};

use crate::flags::SourceFlags;

impl SourceFlags {
    /// Adds each fleet to `sum`. Returns whether the specification left out all the samples of any
    /// fleet.
    pub(crate) fn add_fleets(
        &self,
        specification: &Specification,
        sum: &mut Sum,
        notes: &mut Vec<Note>,
    ) -> anyhow::Result<bool> {
        if specification.fleets.is_empty() {
            return Ok(false);
        }
        let addresses =
            specification.fleets.iter().map(|url| Address::parse(&url.to_string_lossy()));
        let addresses = addresses.collect::<Result<Vec<_>, _>>()?;
        let query = specification.query();
        check_is_answerable(specification, &query)?;
        let access = Access::new(None, None)?;
        let needs_code = !specification.shows_only_labels || specification.filter.names_images();
        let is_one_of_several = specification.fleets.len() + specification.files().len() > 1
            || specification.reads_sessions();
        let mut identities = BTreeSet::new();
        let mut is_any_left_out = false;
        for address in addresses {
            if let Some(caution) = access.caution_for(&address) {
                warning(caution);
            }
            let fleet = Fleet::connect(&address, &access)?;
            // Each shard answers for the whole fleet, and a server may have several names.
            if !identities.insert(fleet.identity()) {
                continue;
            }
            let Answer { mut profile, left_out } = fleet.read(&query, needs_code, now())?;
            if !self.verbose.is_empty() {
                notice(format_args!("read {address}"));
            }
            is_any_left_out |= left_out || !profile.runs.is_empty() && !profile.has_samples();
            notes.append(&mut profile.notes);
            if left_out || !profile.runs.is_empty() {
                sum.add(profile, address.to_string())?;
            } else if is_one_of_several {
                notes.push(ImportingNote::EmptyInput { path: address.to_string() }.into());
            }
        }
        Ok(is_any_left_out)
    }
}

/// For each fleet that answers, a profile with its labels and no samples.
pub(crate) fn labels_of_fleets(specification: &Specification) -> impl Iterator<Item = Profile> {
    let query = Query { condition: Some(Arc::new(|_| false)), ..specification.query() };
    specification.fleets.iter().filter_map(move |url| {
        let address = Address::parse(&url.to_string_lossy()).ok()?;
        let fleet = Fleet::connect(&address, &Access::new(None, None).ok()?).ok()?;
        Some(fleet.read(&query, false, now()).ok()?.profile)
    })
}

fn now() -> u64 {
    UNIX_EPOCH.elapsed().unwrap_or_default().as_secs()
}

/// Fails if the query needs something that hosts do not send to a fleet.
fn check_is_answerable(specification: &Specification, query: &Query) -> anyhow::Result<()> {
    let is_not_sent =
        |key| matches!(key, LabelKey::Tgid | LabelKey::Tid | LabelKey::Cpu | LabelKey::Command);
    let groups_by_one = specification.grouping.as_ref().map(Grouping::key).is_some_and(is_not_sent);
    if groups_by_one || query.needs_ids || specification.filter.names_cpus() {
        bail!(
            "a fleet has no ids of processes, threads or CPUs, and no command lines\n\
             hint: go by host, service, application or thread, or report on the host itself"
        );
    }
    ensure!(
        query.times.is_empty(),
        "time: counts from the start of a run, and a fleet has none\nhint: use since: and until:"
    );
    Ok(())
}
