//! The labels that say whose work a sample is: its host, service, container and pod.
//!
//! systemd and the container runtimes name the cgroups that they make after what runs in them, so
//! a cgroup's path tells all this without asking any daemon.

use operf_profile::{Label, LabelValue, Name, short_container_id};

/// What runtimes put before the id of a container. Their monitors have other prefixes.
const CONTAINER_PREFIXES: [&str; 7] =
    ["", "docker-", "cri-containerd-", "crio-", "libpod-", "libpod-payload-", "nerdctl-"];

/// Makes the labels of a recording's samples.
#[derive(Clone, Debug)]
pub struct WorkloadLabels {
    /// The keys and values that all samples have. They override the cgroup's; each key comes once.
    fixed: Vec<(Name, Name)>,
}

impl WorkloadLabels {
    /// `given` are the user's keys and values. Of two with one key, the later counts.
    pub fn new(host: Name, given: &[(Name, Name)]) -> Self {
        let mut fixed = vec![("host".into(), host)];
        for (key, value) in given {
            fixed.retain(|(known, _)| known != key);
            fixed.push((key.clone(), value.clone()));
        }
        Self { fixed }
    }

    /// The value of the label `host`.
    pub fn host(&self) -> &Name {
        let host = self.fixed.iter().find(|(key, _)| key.as_bytes() == b"host");
        &host.expect("the host can be overridden, but not removed").1
    }

    /// The labels of a process that runs `program` in the cgroup with this path.
    pub(crate) fn of(&self, cgroup: Option<&Name>, program: &[u8]) -> Vec<Label> {
        let path = cgroup.map(Name::to_string).unwrap_or_default();
        let Workload { service, container, pod } = Workload::in_cgroup(&path);
        let found = [
            ("service", Some(service.map_or(program.into(), Name::from))),
            ("container", container.map(Name::from)),
            ("pod", pod.map(Name::from)),
        ];
        let found = found.into_iter().filter_map(|(key, value)| Some((Name::from(key), value?)));
        let found = found.filter(|(key, _)| self.fixed.iter().all(|(fixed, _)| fixed != key));
        let label = |(key, value)| Label { key, value: LabelValue::Text(value) };
        self.fixed.iter().cloned().chain(found).map(label).collect()
    }
}

/// What the path of a cgroup tells. Where several components give a value, the innermost counts.
#[derive(Debug, Default, PartialEq, Eq)]
struct Workload<'a> {
    service: Option<&'a str>,
    container: Option<&'a str>,
    pod: Option<String>,
}

impl<'a> Workload<'a> {
    fn in_cgroup(path: &'a str) -> Self {
        let mut workload = Self::default();
        let mut parent = "";
        // containerd writes `SLICE:cri-containerd:ID` where it does not go through systemd.
        for part in path.split(['/', ':']) {
            if let Some(service) = part.strip_suffix(".service") {
                workload.service = Some(service);
            } else if part.ends_with(".scope") {
                // A scope is a login, a terminal or a container, and its name changes each time.
                workload.service = None;
            }
            if let Some(pod) = pod_in(part) {
                // A service above a pod is the container runtime.
                workload.pod = Some(pod);
                workload.service = None;
            }
            workload.container = container_in(part, parent).or(workload.container);
            parent = part;
        }
        workload
    }
}

/// The uid in `podUID` or `kubepods-burstable-podUID.slice`, where systemd has `_` for `-`.
fn pod_in(part: &str) -> Option<String> {
    let name = part.strip_suffix(".slice").unwrap_or(part);
    let uid = name.strip_prefix("pod").or_else(|| Some(name.rsplit_once("-pod")?.1))?;
    let digits = uid.replace(['_', '-'], "");
    (digits.len() == 32 && digits.bytes().all(|byte| byte.is_ascii_hexdigit()))
        .then(|| uid.replace('_', "-"))
}

/// The short id of a container, or its name where the runtime has no ids.
fn container_in<'a>(part: &'a str, parent: &str) -> Option<&'a str> {
    let name = part.strip_suffix(".scope").unwrap_or(part);
    let id = CONTAINER_PREFIXES.iter().find_map(|it| short_container_id(name.strip_prefix(it)?));
    id.or_else(|| part.strip_prefix("lxc.payload."))
        .or_else(|| part.strip_prefix("systemd-nspawn@")?.strip_suffix(".service"))
        .or_else(|| (parent == "lxc").then_some(part))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_tell_the_service_the_container_and_the_pod() {
        let id = "3f2a9c1b7d4e".to_owned() + &"0".repeat(52);
        let uid = "0a1b2c3d-1111-2222-3333-444455556666";
        for (path, service, container, is_in_pod) in [
            ("/", "", "", false),
            ("/system.slice/shop.service", "shop", "", false),
            ("/system.slice/system-getty.slice/getty@tty1.service/worker", "getty@tty1", "", false),
            ("/user.slice/user-1000.slice/session-3.scope", "", "", false),
            ("/user.slice/user@1000.service/app.slice/sync.service", "sync", "", false),
            ("/user.slice/user@1000.service/app.slice/terminal-77.scope", "", "", false),
            ("/docker/ID", "", "3f2a9c1b7d4e", false),
            ("/system.slice/docker-ID.scope", "", "3f2a9c1b7d4e", false),
            ("/system.slice/docker-ID.scope/system.slice/db.service", "db", "3f2a9c1b7d4e", false),
            ("/system.slice/shop.service/libpod-payload-ID", "shop", "3f2a9c1b7d4e", false),
            ("/machine.slice/libpod-ID.scope/container", "", "3f2a9c1b7d4e", false),
            ("/machine.slice/libpod-conmon-ID.scope", "", "", false),
            ("/kubepods/burstable/podUID/ID", "", "3f2a9c1b7d4e", true),
            (
                "/kubepods.slice/kubepods-podU_D.slice/cri-containerd-ID.scope",
                "",
                "3f2a9c1b7d4e",
                true,
            ),
            ("/kubepods.slice/kubepods-besteffort-podU_D.slice/crio-conmon-ID.scope", "", "", true),
            (
                "/system.slice/containerd.service/kubepods-podU_D.slice:cri-containerd:ID",
                "",
                "3f2a9c1b7d4e",
                true,
            ),
            ("/system.slice/podman.service", "podman", "", false),
            ("/lxc.payload.web/init.scope", "", "web", false),
            ("/lxc/104/ns", "", "104", false),
            (
                "/machine.slice/systemd-nspawn@old.service/payload",
                "systemd-nspawn@old",
                "old",
                false,
            ),
        ] {
            let path = path.replace("UID", uid).replace("U_D", &uid.replace('-', "_"));
            let path = path.replace("ID", &id);
            let given = |text: &'static str| Some(text).filter(|it| !it.is_empty());
            let pod = is_in_pod.then(|| uid.to_owned());
            let expected = Workload { service: given(service), container: given(container), pod };
            assert_eq!(Workload::in_cgroup(&path), expected, "{path}");
        }
    }

    #[test]
    fn a_given_label_overrides_and_the_program_stands_in_for_a_service() {
        let shown = |given: &[(&str, &str)], cgroup: &str| {
            let given =
                Vec::from_iter(given.iter().map(|&(key, value)| (key.into(), value.into())));
            let labels = WorkloadLabels::new("h".into(), &given).of(Some(&cgroup.into()), b"sh");
            Vec::from_iter(labels.iter().map(|it| format!("{}={}", it.key, it.value))).join(" ")
        };
        assert_eq!(shown(&[], "/"), "host=h service=sh");
        assert_eq!(shown(&[("env", "a"), ("env", "b")], "/a.service"), "host=h env=b service=a");
        assert_eq!(shown(&[("service", "s"), ("host", "g")], "/a.service"), "service=s host=g");
    }
}
