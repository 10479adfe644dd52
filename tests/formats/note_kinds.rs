//! What holds for every kind of note. The kinds and their fields are taken from serde's complaints,
//! so a new one is tested without being listed here.

use std::collections::BTreeSet;

use operf_profile::{
    BinaryNote, HealthNote, HeapNote, HistoryNote, ImportingNote, LockNote, Note, Query,
    ReadingNote, RecordingNote, ReportingNote, RuntimeNote, TargetNote, TimingNote,
};
use operf_test_support::Scratch;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::support::{profile, save};

fn complaint<T: DeserializeOwned>(object: &Value) -> Option<String> {
    T::deserialize(object).err().map(|error| error.to_string())
}

fn quoted_names(complaint: &str) -> Vec<&str> {
    complaint.split('`').skip(1).step_by(2).collect()
}

/// Gives each field that the kind lacks the first value that it accepts.
fn example<T: DeserializeOwned>(kind: &str) -> T {
    let values = [
        json!("no_file"),
        json!("throttling"),
        json!(7),
        json!(true),
        // One object serves all fields that take one, as a key missing within it would mislead.
        json!({"names": ["f"], "more": 1, "how": "killed", "signal": 6}),
        json!([{"how": "interrupted"}]),
        json!(["a", "b"]),
    ];
    let mut object = json!({"kind": kind});
    while let Some(missing) = complaint::<T>(&object) {
        let field = quoted_names(&missing)[0];
        assert!(object.get(field).is_none(), "{kind} has {field}, and still: {missing}");
        let is_accepted = values.iter().any(|value| {
            object[field] = value.clone();
            complaint::<T>(&object).is_none_or(|next| next.starts_with("missing field"))
        });
        assert!(is_accepted, "no value suits {field} of {kind}");
    }
    T::deserialize(&object).unwrap()
}

fn examples<T: DeserializeOwned + Into<Note>>() -> Vec<Note> {
    let unknown = complaint::<T>(&json!({"kind": "?"})).unwrap();
    let kinds = &quoted_names(&unknown)[1..];
    assert!(kinds.len() > 1, "{unknown}");
    kinds.iter().map(|kind| example::<T>(kind).into()).collect()
}

fn one_of_each_kind() -> Vec<Note> {
    // A new origin stops this from compiling until it has a line here.
    let _ = |note: Note| match note {
        Note::Recording(_) | Note::Timing(_) | Note::Reading(_) | Note::Importing(_) => {}
        Note::Binary(_) | Note::Health(_) | Note::Reporting(_) | Note::Target(_) => {}
        Note::Runtime(_) | Note::Heap(_) | Note::Lock(_) | Note::History(_) => {}
    };
    [
        examples::<RecordingNote>(),
        examples::<TargetNote>(),
        examples::<RuntimeNote>(),
        examples::<HeapNote>(),
        examples::<LockNote>(),
        examples::<HistoryNote>(),
        examples::<TimingNote>(),
        examples::<ReadingNote>(),
        examples::<ImportingNote>(),
        examples::<BinaryNote>(),
        examples::<HealthNote>(),
        examples::<ReportingNote>(),
    ]
    .concat()
}

#[test]
fn no_two_origins_share_a_kind_and_no_field_has_a_key_that_reports_add() {
    let mut kinds = BTreeSet::new();
    for note in one_of_each_kind() {
        let object = json!(note);
        assert!(kinds.insert(object["kind"].to_string()), "{object}");
        assert!(object.get("hint").is_none() && object.get("side").is_none(), "{object}");
        assert_eq!(object.get("text").is_some(), object["kind"] == "text", "{object}");
    }
}

#[test]
fn every_kind_survives_the_store() {
    let scratch = Scratch::default();
    let mut written = profile("app;a 1");
    written.runs[0].outcome.notes = one_of_each_kind();
    save(&scratch, "current", 1, &written);
    let folder = scratch.path("oprofile_data/samples/current");
    let read = operf_store::read_session(&folder, &Query::default()).unwrap().profile;
    assert_eq!(read.runs[0].outcome.notes, written.runs[0].outcome.notes);
}
