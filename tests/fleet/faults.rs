//! Nothing is lost or counted twice, and no report is silently smaller than it should be.

use operf_test_support::clickhouse::ClickHouse;
use operf_test_support::wait_until;
use operf_test_support::{Background, Scratch, scratch_for_profiling};

use crate::proxy::{Action, Proxy};
use crate::support::{DAY, Script, cluster, midnight, moment, stacks};

const HOSTS: [&str; 3] = ["web-1", "web-2", "db"];

/// It works a little in stacks of many depths, until the file `stop` appears.
const WORKER: &str = r#"
#include <unistd.h>
#include "burn.h"
volatile int kept;
__attribute__((noinline)) void dive(int depth) { if (depth) dive(depth - 1); else BURN(5); kept++; }
int main(void) { for (int turn = 0; access("stop", F_OK); turn++) { dive(turn % 40); usleep(50000); } }
"#;

fn start_sender(scratch: &Scratch, host: &str, url: &str) -> Background {
    scratch.background(&format!("exec opfleet send --interval=200ms -d {host} {url} 2>>{host}.log"))
}

fn log_of(scratch: &Scratch, host: &str) -> String {
    std::fs::read_to_string(scratch.path(format!("{host}.log"))).unwrap_or_default()
}

fn clear_logs(scratch: &Scratch) {
    HOSTS.iter().for_each(|host| _ = scratch.write(format!("{host}.log"), ""));
}

#[track_caller]
fn wait_for_logs(scratch: &Scratch, text: &str) {
    wait_until(text, || HOSTS.iter().all(|host| log_of(scratch, host).contains(text)));
}

/// Waits until each host has sent a window that ends after now.
#[track_caller]
fn wait_for_new_windows(shard: &ClickHouse) {
    let now = std::time::UNIX_EPOCH.elapsed().unwrap().as_nanos();
    let hosts = format!("SELECT uniqExact(host) FROM operf.windows WHERE end_ns > {now}");
    wait_until("every host sends", || shard.sql(&hosts) == HOSTS.len().to_string());
}

#[track_caller]
fn stop(mut process: Background) {
    wait_until("it ends", || !process.is_running());
    process.finish();
}

#[test]
#[ignore = "needs clickhouse-server"]
fn a_fleet_is_the_sum_of_its_hosts_after_every_fault() {
    let scratch = scratch_for_profiling!();
    scratch.cc("worker", WORKER, "");
    let ([first, mut second], _) = cluster(&scratch);
    let (proxy, fleet) = (Proxy::before(first.port), format!("fleet:{}", first.url()));
    let recorders = HOSTS.map(|host| {
        let flags = format!("-g --keep=1d --window=1s --label host={host} -d {host}");
        scratch.background(&format!("mkdir {host}; exec operf {flags} ./worker secret-argument"))
    });
    let start_senders = || HOSTS.map(|host| start_sender(&scratch, host, &proxy.url()));
    let mut senders = start_senders();
    wait_for_new_windows(&first);

    // Senders are killed once their samples have arrived, but not their windows.
    proxy.set(|head| if head.contains(".windows") { Action::Hold } else { Action::Pass });
    wait_until("all are within a batch", || proxy.seen(".windows") == HOSTS.len());
    drop(senders);
    proxy.set(|_| Action::Pass);
    senders = start_senders();
    wait_for_new_windows(&first);

    for table in [".samples", ".windows"] {
        proxy.set(move |head| if head.contains(table) { Action::LoseReply } else { Action::Pass });
        wait_until("inserts are repeated", || proxy.seen(table) > HOSTS.len());
    }
    proxy.set(|_| Action::Pass);
    wait_for_new_windows(&first);

    clear_logs(&scratch);
    second.kill();
    wait_for_logs(&scratch, "a shard is down");
    scratch.fails(&format!("opreport {fleet}"), 1, &["a shard is down"]);
    scratch.fails(&format!("OPFLEET_USER=careless opreport {fleet}"), 1, &["a shard is down"]);
    second.restart();
    wait_for_logs(&scratch, "sending works again");
    wait_for_new_windows(&first);

    // The recorders end during an outage, and the senders bring the rest when they are stopped.
    clear_logs(&scratch);
    proxy.set(|_| Action::HangUp);
    wait_for_logs(&scratch, "no answer from");
    scratch.write("stop", "");
    recorders.into_iter().for_each(stop);
    proxy.set(|_| Action::Pass);
    senders.iter().for_each(|sender| sender.signal("TERM"));
    senders.into_iter().for_each(stop);
    // On a busy machine their time to do so may not be enough.
    for host in HOSTS.iter().filter(|host| log_of(&scratch, host).contains("before all was sent")) {
        scratch.sh(&format!("opfleet send --once -d {host} {}", proxy.url()));
    }

    let local = HOSTS.map(|host| format!("--session-dir={host}"));
    let local = local.each_ref().map(String::as_str);
    let sum = stacks(&scratch, &local);
    assert!(sum.keys().any(|stack| stack.contains("main;dive;dive;dive")), "{sum:?}");
    assert_eq!(stacks(&scratch, &[&fleet]), sum);

    scratch.sh(&format!("cp -r db copy; opfleet send --once -d copy {}", second.url()));
    assert_eq!(stacks(&scratch, &[&fleet]), sum);
    assert_eq!(
        stacks(&scratch, &[&format!("{fleet} 'host:web-*'")]),
        stacks(&scratch, &local[..2])
    );
    let lines = |words: &str| {
        scratch.sh(&format!("opreport --lines {words} | grep worker.c | sort")).stdout
    };
    assert_eq!(lines(&format!("{fleet} host:db")), lines(local[2]));
    let total = format!("samples: {},", sum.values().sum::<u64>());
    assert!(scratch.sh(&format!("opfleet status {}", second.url())).stdout.contains(&total));
    for table in ["series", "windows", "functions"] {
        assert!(!first.sql(&format!("SELECT * FROM operf.{table}")).contains("secret-argument"));
    }
    for shard in [first, second] {
        assert_ne!(shard.sql("SELECT count() FROM operf.samples_local"), "0");
    }
}

#[test]
#[ignore = "needs clickhouse-server"]
fn a_report_never_has_part_of_a_batch() {
    let scratch = Scratch::default();
    let ([first, _second], _) = cluster(&scratch);
    let (proxy, fleet) = (Proxy::before(first.port), format!("fleet:{}", first.url()));
    let send = format!("opfleet send --once -d a {}", proxy.url());
    // The file is shown to the sender in two parts, as if it were still being recorded.
    Script::busy("a", 200).keep(&scratch, "a", midnight(), 1);
    scratch.sh("cp a/samples/current/kept-1.1.profile whole");
    scratch.sh(&format!(
        "head -c $(($(wc -c <whole) / 2)) whole >a/samples/current/kept-1.1.profile; {send}"
    ));
    let half = stacks(&scratch, &["--session-dir=a"]);

    scratch.sh("cp whole a/samples/current/kept-1.1.profile");
    let whole = stacks(&scratch, &["--session-dir=a"]);
    proxy.set(|head| if head.contains(".windows") { Action::HangUp } else { Action::Pass });
    scratch.fails(&send, 1, &["no answer from"]);
    assert_eq!(
        first.sql("SELECT sum(samples) FROM operf.samples"),
        whole.values().sum::<u64>().to_string()
    );
    assert_ne!(half, whole);
    assert_eq!(stacks(&scratch, &[&fleet]), half);

    proxy.set(|_| Action::Pass);
    scratch.sh(&send);
    assert_eq!(stacks(&scratch, &[&fleet]), whole);
    assert!(scratch.sh(&send).stderr.contains("sent 0 windows"));
}

#[test]
#[ignore = "needs clickhouse-server"]
fn what_cannot_be_sent_or_read_is_named() {
    let scratch = Scratch::default();
    let ([first, second], urls) = cluster(&scratch);
    let (url, fleet) = (first.url(), format!("fleet:{}", first.url()));
    let send = format!("opfleet send --once -d a {url}");
    Script::busy("a", 60).keep(&scratch, "a", midnight(), 1);
    scratch.sh(&send);

    let total = |stacks: std::collections::BTreeMap<_, u64>| stacks.into_values().sum::<u64>();
    let in_a_minute = total(stacks(&scratch, &[&fleet]));

    second.sql("DROP DATABASE operf");
    scratch.fails(&format!("opreport {fleet}"), 1, &["`opfleet init`"]);
    scratch.fails(&send, 1, &["`opfleet init`"]);
    scratch.sh(&format!("opfleet init --cluster=fleet {urls}"));
    assert!(scratch.sh(&send).stderr.contains("all is sent again"));
    assert_eq!(stacks(&scratch, &[&fleet]), stacks(&scratch, &["--session-dir=a"]));
    assert!(scratch.sh(&format!("opreport {fleet}")).stderr.contains("a shard was replaced"));

    for minute in [1, 2] {
        Script::busy("a", 60).keep(&scratch, "a", midnight() + 60 * minute, 1);
    }
    let sent = scratch.sh(&format!("rm a/samples/current/kept-[12].*; {send}")).stderr;
    assert!(
        sent.contains("was deleted before it was sent")
            && sent.contains(&format!("with {in_a_minute} samples")),
        "{sent}"
    );
    assert!(scratch.sh(&format!("opreport {fleet}")).stderr.contains("a has no recording from"));

    // Another history takes the names of the files that were sent.
    scratch.sh("rm a/samples/current/*");
    (3..6)
        .for_each(|minute| Script::busy("a", 60).keep(&scratch, "a", midnight() + 60 * minute, 1));
    assert!(scratch.sh(&send).stderr.contains(&format!("with {} samples", 3 * in_a_minute)));

    // It does so while a sender is running.
    (6..9)
        .for_each(|minute| Script::busy("a", 60).keep(&scratch, "b", midnight() + 60 * minute, 1));
    Script::busy("a", 60).keep(&scratch, "a", midnight() + 600, 1);
    let sender = start_sender(&scratch, "a", &url);
    let has_minutes = |minutes: u64| {
        first.sql("SELECT sum(samples) FROM operf.windows FINAL")
            == (minutes * in_a_minute).to_string()
    };
    wait_until("the sender has caught up", || has_minutes(6));
    scratch.sh("mv a/samples/current old; mv b/samples/current a/samples");
    wait_until("the other history is sent", || has_minutes(9));
    drop(sender);

    let before = total(stacks(&scratch, &[&fleet]));
    for table in ["functions_local", "stacks_local"] {
        first.sql(&format!("TRUNCATE TABLE operf.{table}"));
        assert!(scratch.sh(&format!("opreport {fleet}")).stderr.contains("shown as [missing]"));
        let after = stacks(&scratch, &[&fleet]);
        assert!(after.keys().any(|stack| stack.contains("[missing]")), "{after:?}");
        assert_eq!(total(after), before);
    }

    first.sql("INSERT INTO operf.meta (version) VALUES (2)");
    scratch.fails(&format!("opreport {fleet}"), 1, &["have version 2"]);
    scratch.fails(&send, 1, &["have version 2"]);
}

#[test]
#[ignore = "needs clickhouse-server"]
fn a_days_backlog_goes_in_batches_and_old_days_are_pruned_on_all_shards() {
    let scratch = Scratch::default();
    let ([first, _second], urls) = cluster(&scratch);
    let (proxy, url) = (Proxy::before(first.port), first.url());
    let mut script = Script::new("a", DAY);
    let all = Vec::from_iter((0..80).map(|it| script.stack(&[b"main", it.to_string().as_bytes()])));
    for second in (0..DAY).step_by(60) {
        all.iter().for_each(|&stack| _ = script.sample(second, script.labels(&[]), stack, 1));
    }
    script.keep(&scratch, "a", midnight() - DAY / 2, 60);
    let sent = scratch.sh(&format!("opfleet send --once -d a {}", proxy.url())).stderr;
    assert!(sent.contains("with 115200 samples"), "{sent}");
    assert!(proxy.seen(".windows") > 1);

    scratch.fails(&format!("opfleet prune --keep=1h {url}"), 1, &["name each shard once"]);
    scratch.fails(&format!("opfleet init --cluster=fleet {url}"), 1, &["give 2 URLs"]);
    scratch.fails(&format!("opfleet init --cluster=other {urls}"), 1, &["knows no cluster"]);
    scratch.fails(&format!("opfleet init {url}"), 1, &["were made for 2 shards"]);
    let keep = std::time::UNIX_EPOCH.elapsed().unwrap().as_secs() - midnight() - DAY / 2;
    let dropped = scratch.sh(&format!("opfleet prune --keep={keep}s {urls}")).stdout;
    assert_eq!(dropped, format!("dropped {}\n", &moment(midnight() - DAY)[..10]));
    assert_eq!(first.sql("SELECT uniqExact(day) FROM operf.stacks"), "1");
    let rest = format!("--session-dir=a since:{}", moment(midnight()));
    assert_eq!(stacks(&scratch, &[&format!("fleet:{url}")]), stacks(&scratch, &[&rest]));
}

#[test]
fn a_second_sender_is_refused_and_one_that_is_stuck_still_ends() {
    let scratch = Scratch::default();
    Script::busy("a", 2).keep(&scratch, "a", midnight(), 1);
    let server = Proxy::alone(|_| Action::Hold);
    let sender = start_sender(&scratch, "a", &server.url());
    wait_until("it has asked", || server.seen("POST") > 0);
    scratch.fails(&format!("opfleet send --once -d a {}", server.url()), 1, &["another sender"]);
    sender.signal("TERM");
    stop(sender);
    assert!(log_of(&scratch, "a").contains("ended before all was sent"));
}
