//! Comparisons of several runs a side, and where the runs may come from.

use operf_profile::{Ending, Profile};
use operf_test_support::Scratch;

use crate::support::{profile, rows, save};

const BOTH: &str = "{ session:before } { session:after }";
const STEADY: [u32; 5] = [2000, 2050, 1950, 2020, 1980];
const STEADY_SLOWER: [u32; 5] = [2500, 2550, 2450, 2520, 2480];
/// Its mean is that of `STEADY_SLOWER`.
const NOISY: [u32; 5] = [3900, 1500, 3600, 1600, 1900];

fn stack(samples: u32) -> String {
    format!("app;main;work {samples}")
}

fn sessions(before: &[String], after: &[String]) -> Scratch {
    let scratch = Scratch::default();
    for (session, runs) in [("before", before), ("after", after)] {
        for (number, lines) in (1..).zip(runs) {
            save(&scratch, session, number, &profile(lines));
        }
    }
    scratch
}

#[test]
fn a_change_must_stand_out_from_the_spread_wherever_the_runs_come_from() {
    for (after, status) in [(NOISY, 0), (STEADY_SLOWER, 3)] {
        let scratch = sessions(&STEADY.map(stack), &after.map(stack));
        for (side, counts) in [("b", STEADY), ("a", after)] {
            for (number, samples) in (1..).zip(counts) {
                save(&scratch, &format!("{side}{number}"), 1, &profile(&stack(samples)));
                scratch.write(format!("{side}{number}.folded"), format!("main;work {samples}\n"));
            }
        }
        scratch.sh("oparchive -o kept session:before,after,a3; cd oprofile_data/samples; \
                    mkdir some; cp after/run-[12].profile some");
        for words in [
            BOTH.into(),
            format!("--functions {BOTH}"),
            format!("-o out.html {BOTH}"),
            format!("archive:kept {BOTH}"),
            "{ session:b1,b2,b3,b4,b5 } { session:a1,a2,a3,a4,a5 }".into(),
            "{ session:before } { session:a3,some,a4,a5 }".into(),
            "{ 'file:b?.folded' } { 'file:a?.folded' }".into(),
            "{ session:b1 } { session:after }".into(),
        ] {
            let gate = scratch.try_sh(&format!("opreport --fail-above=10 {words}"));
            assert_eq!(gate.status, Some(status), "{words}\n{}{}", gate.stdout, gate.stderr);
            assert!(!gate.stderr.contains("spread"), "{words}\n{}", gate.stderr);
        }
    }
}

#[test]
fn a_terminal_shows_a_large_change_that_few_runs_leave_undecided() {
    let before = [600, 1500, 900].map(|gone| format!("app;gone {gone}\napp;rest 2000"));
    let before = [&before[..]; 3].concat();
    let after = vec!["app;rest 2000".to_owned(); 9];
    let command = format!("opreport --compare --format=pretty {BOTH}");
    let few = sessions(&before[..3], &after[..3]);
    assert_eq!(rows(&few, &format!("{command} -n")), ["noise [total]", "unsure gone"]);
    assert!(few.sh(&command).stdout.contains("Unsure: 1 large change, which more runs would"));
    assert!(rows(&few, &format!("opreport --compare -nl {BOTH}")).contains(&"noise gone".into()));
    let many = sessions(&before, &after);
    assert!(rows(&many, &command).contains(&"faster gone".into()));
    assert!(!many.sh(&command).stdout.contains("Unsure"));
}

#[test]
fn too_few_runs_are_warned_of() {
    let runs = STEADY.map(stack);
    for (count, warning) in [(1, "spread between runs is unknown"), (2, "so few runs")] {
        let scratch = sessions(&runs[..count], &runs[..count]);
        scratch.fails(&format!("opreport --compare {BOTH}"), 0, &[warning]);
    }
    let scratch = sessions(&runs[..3], &runs[..3]);
    assert_eq!(scratch.sh(&format!("opreport --compare {BOTH}")).stderr, "");
}

#[test]
fn runs_that_were_stored_as_one_sum_have_a_mean_but_no_spread() {
    let scratch = Scratch::default();
    let sum = Profile::merge(STEADY.map(|samples| profile(&stack(samples))).into());
    save(&scratch, "before", 1, &sum);
    save(&scratch, "after", 1, &profile(&stack(2000)));
    let report = scratch.fails(&format!("opreport --compare {BOTH}"), 0, &["is unknown"]).stdout;
    assert!(report.contains("noise    2000000       2000000 "), "{report}");
}

#[test]
fn a_function_stands_out_though_the_machines_speed_moves_all_of_them() {
    let runs = |work: u32| {
        [85, 115, 100, 90, 110]
            .map(|slowness| format!("app;work {}\napp;rest {}", work * slowness, 400 * slowness))
    };
    let scratch = sessions(&runs(100), &runs(125));
    let verdicts = rows(&scratch, &format!("opreport --compare -nl {BOTH}"));
    assert_eq!(verdicts, ["noise [total]", "slower work", "noise rest"]);
}

#[test]
fn a_burst_in_one_run_is_noise_and_a_function_in_every_run_is_new() {
    let after = [900, 0, 0, 0, 0].map(|burst| format!("app;a 500\napp;burst {burst}\napp;new 60"));
    let scratch = sessions(&[(); 5].map(|()| "app;a 500".into()), &after);
    let verdicts = rows(&scratch, &format!("opreport --compare -nl {BOTH}"));
    assert_eq!(verdicts, ["noise [total]", "noise burst", "slower new", "noise a"]);
}

#[test]
fn a_run_of_another_event_does_not_count_as_one_that_cost_nothing() {
    let runs = |counts: [u32; 5]| {
        let both = counts.map(|samples| [stack(samples), "app;work 70 event=faults".into()]);
        both.concat()
    };
    let scratch = sessions(&runs(STEADY), &runs(STEADY_SLOWER));
    let gate = scratch.fails(&format!("opreport --fail-above=10 {BOTH}"), 3, &["work: +25.0%"]);
    assert!(gate.stdout.contains("10000 samples in 5 runs before"), "{}", gate.stdout);
}

#[test]
fn runs_of_different_commands_are_warned_of() {
    let scratch = Scratch::default();
    for (session, commands) in [("before", ["old a", "old a"]), ("after", ["new a", "new b"])] {
        for (number, command) in (1..).zip(commands) {
            let mut run = profile(&stack(500));
            run.runs[0].target = command.into();
            run.runs[0].outcome.ending = Some(Ending::SUCCESS);
            save(&scratch, session, number, &run);
        }
    }
    scratch.fails(&format!("opreport --compare {BOTH}"), 0, &["different commands"]);
    let same = scratch.sh("opreport --compare { session:before } { session:before }").stderr;
    assert!(!same.contains("different commands"), "{same}");
}
