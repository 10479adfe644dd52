//! A fleet answers as its hosts would, on old shards and on today's ClickHouse.

use operf_profile::*;
use operf_test_support::Scratch;
use operf_test_support::clickhouse::ClickHouse;

use crate::support::{Script, cluster, midnight, moment, stacks};

const HOSTILE: &[u8] = b"it's \\' \"`\0\xff\t); DROP TABLE operf.samples --";
/// So many series make a statement longer than a server takes by default.
const PODS: u64 = 7000;

#[test]
#[ignore = "needs clickhouse-server"]
fn two_shards_of_an_old_server() {
    let scratch = Scratch::default();
    let ([first, second], _) = cluster(&scratch);
    answers_as_the_hosts_do(&scratch, &first, "operf");
    let through_both = format!("fleet:{} fleet:{} host:a", first.url(), second.url());
    assert_eq!(stacks(&scratch, &[&through_both]), stacks(&scratch, &["--session-dir=a"]));
    let reader = "OPFLEET_USER=reader OPFLEET_PASSWORD=open-sesame";
    scratch.sh(&format!("{reader} opreport fleet:{} host:a", first.url()));
    let beside_nothing = format!("mkdir empty; opreport fleet:{} session:./empty", first.url());
    assert!(scratch.sh(&beside_nothing).stderr.contains("empty holds no samples"));
}

#[test]
#[ignore = "needs chdb"]
fn todays_clickhouse_alone_and_as_a_cluster() {
    let (scratch, other) = (Scratch::default(), Scratch::default());
    let server = scratch.chdb(None);
    let url = server.url();
    assert!(scratch.sh(&format!("opfleet init {url}")).stdout.contains("it keeps 30 days"));
    answers_as_the_hosts_do(&scratch, &server, "operf");
    scratch.sh(&format!("opfleet init --cluster=fleet '{url}?database=spread'"));
    answers_as_the_hosts_do(&other, &server, "spread");

    assert!(server.sql("SHOW CREATE TABLE operf.samples").contains("CODEC(Delta"));
    let days = "SELECT uniqExact(toDate(time)) FROM operf.windows";
    assert_eq!(server.sql(days), "2");
    scratch.sh(&format!("opfleet init --keep=1d {url}"));
    operf_test_support::wait_until("the days expire", || server.sql(days) == "0");
}

/// One minute before midnight, so that the recordings span two days.
fn start() -> u64 {
    midnight() - 60
}

/// A host with names that could break a statement, every kind of code, and a retraction.
fn odd_host() -> Script {
    let mut script = Script::new("odd", 120);
    let stack = script.stack(&[b"main", HOSTILE]);
    let labels = script.labels(&[("service", HOSTILE), ("it's", HOSTILE)]);
    // These differ only in what is not sent.
    for pid in [7, 8] {
        let (tgid, thread_name) = (Some(Pid(pid)), HOSTILE.into());
        script.sample(0, LabelSet { tgid, thread_name, ..labels.clone() }, stack, 2);
    }
    let tables = &mut script.tables;
    let region = ImageKind::Anonymous { tgid: Pid(7), start: Address(4096), last: Address(9000) };
    let jit = tables.image(Image::without_file("anon", region));
    let (kernel, source) = (
        tables.image(Image::kernel()),
        tables.image(Image::without_file("/a.py", ImageKind::Source)),
    );
    let named = |tables: &mut ProfileBuilder, image, name: &str| {
        let function = tables.function(Function::new(image, name.into(), FileOffset(64), 9, 64));
        tables.location(Location::new(image, FileOffset(66), Some(function)))
    };
    let function =
        Some(tables.function(Function::in_source(source, "run".into(), "/a.py".into(), 3)));
    tables
        .add_stripped(script.program, Bounds { start: FileOffset(1 << 33), size: 32, address: 99 });
    let callers = [
        tables.marker(Marker::Truncated),
        tables.location(Location { line: 5, ..Location::new(source, FileOffset(0), function) }),
        tables.location(Location::new(script.program, FileOffset((1 << 33) + 4), None)),
        tables.location(Location::new(script.program, FileOffset((1 << 34) + 4), None)),
    ];
    let leaves =
        [named(tables, jit, "old"), named(tables, jit, "new"), named(tables, kernel, "sys")];
    let [old, new, in_kernel] =
        leaves.map(|leaf| tables.stack(callers.into_iter().chain([leaf])).unwrap());
    let outer = tables.stack(callers.into_iter().take(2)).unwrap();
    let labels = script.labels(&[("service", b"jit")]);
    script.sample(1, labels.clone(), in_kernel, 1);
    script.sample(1, labels.clone(), outer, 6);
    script.sample(2, labels.clone(), new, 1);
    let mut moved = script.sample(2, labels, old, 5);
    moved.observation.tally = Tally { count: 3, weight: 3000 };
    script.seconds[90].retracted.push(moved);
    moved.observation.stack = new;
    script.seconds[90].observations.push(moved);
    for second in [10, 20, 70] {
        script.seconds[second].losses.samples = 4;
        script.seconds[second].notes.push(RecordingNote::StacksPruned { samples: 11 }.into());
    }
    script
}

fn crowded_host() -> Script {
    let mut script = Script::new("crowded", 120);
    let stack = script.stack(&[b"main", b"serve"]);
    for pod in 0..PODS {
        let labels = script.labels(&[("service", b"pods"), ("pod", pod.to_string().as_bytes())]);
        script.sample(pod % 120, labels, stack, 1);
    }
    script
}

fn answers_as_the_hosts_do(scratch: &Scratch, server: &ClickHouse, database: &str) {
    let url = format!("'{}?database={database}'", server.url());
    Script::busy("a", 50).keep(scratch, "a", start(), 1);
    Script::busy("a", 55).keep(scratch, "a", start() + 65, 1);
    Script::busy("b", 120).keep(scratch, "b", start(), 20);
    odd_host().keep(scratch, "odd", start(), 5);
    crowded_host().keep(scratch, "crowded", start(), 60);
    // One folder is sent twice.
    scratch.sh(&format!("cp -r odd again; for it in a b odd crowded again; do opfleet send --once -d $it {url}; done"));

    let range = format!("since:{} until:{}", moment(start() + 33), moment(start() + 97));
    for (words, hosts) in [
        ("", &["a", "b", "odd", "crowded"][..]),
        (&format!("service:shop,pods {range}"), &["a", "b", "crowded"]),
        ("\"service:it's*\" 'thread:*DROP*'", &["odd"]),
        ("'pod:69?'", &["crowded"]),
    ] {
        let local =
            Vec::from_iter(hosts.iter().map(|host| format!("--session-dir={host} {words}")));
        let local = stacks(scratch, &Vec::from_iter(local.iter().map(String::as_str)));
        assert_eq!(stacks(scratch, &[&format!("fleet:{url} {words}")]), local, "{words}");
    }

    // The warnings are those of gaps, losses and stored notes.
    for (host, view) in [
        ("a", "--symbols --details".into()),
        ("a", format!("--tree {range}")),
        ("b", format!("--by=service {range}")),
        ("a", "--by=time:10s".into()),
        ("odd", "--by=time:30s".into()),
        ("a", "--by=time:10s --focus=shop".into()),
        ("a", "--by=service --include-symbols=leaf7".into()),
        ("odd", "--by=service lib-image:/a.py".into()),
        ("odd", "--functions".into()),
        ("odd", "--lines".into()),
        ("odd", "--by=thread".into()),
        ("odd", "\"--by=it's\"".into()),
    ] {
        let report = |words| {
            let finished = scratch.sh(&format!("opreport {view} {words}"));
            // Only the host knows where JIT code lay, and that changes the widths of columns.
            let text =
                finished.stdout.replace(" (tgid:7 range:0x1000-0x2328)", "") + &finished.stderr;
            let mut lines = Vec::from_iter(
                text.lines().map(|it| Vec::from_iter(it.split_whitespace()).join(" ")),
            );
            lines.sort();
            lines
        };
        assert_eq!(
            report(format!("fleet:{url} host:{host}")),
            report(format!("--session-dir={host}")),
            "{view}"
        );
    }
    let by_host = scratch.sh(&format!("opreport --by=host fleet:{url}")).stdout;
    assert!(
        by_host.lines().any(|it| it.starts_with("7000 ") && it.ends_with(" crowded")),
        "{by_host}"
    );

    scratch.sh(&format!(
        "opreport fleet:{url} service:shop,jit -o page.html; grep -q leaf7 page.html"
    ));
    scratch.sh(&format!("opreport fleet:{url} host:a -o a.pb.gz"));
    assert_eq!(stacks(scratch, &["file:a.pb.gz"]), stacks(scratch, &["--session-dir=a"]));
    let sides = format!("{{ host:a }} {{ host:b {range} }}");
    assert!(scratch.sh(&format!("opreport --compare fleet:{url} {sides}")).stdout.contains("leaf"));
    scratch.fails(&format!("opreport fleet:{url} host:c"), 1, &["a, b, crowded, odd"]);
    scratch.fails(
        &format!("opreport fleet:{url} host:a --by=rack"),
        1,
        &["host, it's, pod, service"],
    );
    scratch.fails(&format!("opreport fleet:{url} since:1h"), 1, &["has no recording since"]);
    let said = scratch.sh(&format!("opreport fleet:{url} host:b,c")).stderr;
    assert!(said.contains("host:c adds nothing") && !said.contains("host:b"), "{said}");

    let manual = include_str!("../../docs/fleet.md");
    let examples = Vec::from_iter(manual.split("\n\n").filter(|it| it.starts_with("    SELECT")));
    assert!(!examples.is_empty());
    for example in examples {
        let example = example.replace("operf.", &format!("{database}.")).replace("1 DAY", "9 DAY");
        assert!(!server.sql(&example).is_empty(), "{example}");
    }
}
