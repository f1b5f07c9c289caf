//! The most memory that this process may take.

use crate::base::os;
use std::fs::read_to_string;
use std::path::Path;

/// The least of its own limits and those of its control groups. Nothing if there is none.
pub fn memory_cap() -> Option<u64> {
    let groups = read_to_string("/proc/self/cgroup").unwrap_or_default();
    os::memory_rlimits().chain(of_control_groups(&groups, Path::new("/sys/fs/cgroup"))).min()
}

/// `groups` is in the form of /proc/self/cgroup. An ancestor's limit holds too, and in a container the group's own
/// folder may be mounted in place of the root.
fn of_control_groups(groups: &str, mount: &Path) -> Option<u64> {
    let of_line = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (root, file) = match controllers {
            "" => (mount.to_owned(), "memory.max"),
            _ if controllers.split(',').any(|name| name == "memory") => (mount.join("memory"), "memory.limit_in_bytes"),
            _ => return None,
        };
        let limit = |group: &Path| read_to_string(root.join(group).join(file)).ok()?.trim().parse().ok();
        Path::new(group.trim_start_matches('/')).ancestors().filter_map(limit).min()
    };
    groups.lines().filter_map(of_line).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_least_limit_of_a_group_and_its_ancestors_is_found_in_both_versions() {
        let mount = std::env::temp_dir().join(format!("schedmetrics-cgroup-{}", std::process::id()));
        for (file, limit) in [
            ("pods/memory.max", "3000\n"),
            ("pods/a:b/memory.max", "max\n"),
            ("pods/c/memory.max", "2000\n"),
            ("memory/memory.limit_in_bytes", "5000\n"),
            ("memory/job/memory.limit_in_bytes", "4000\n"),
        ] {
            std::fs::create_dir_all(mount.join(file).parent().unwrap()).unwrap();
            std::fs::write(mount.join(file), limit).unwrap();
        }
        let groups =
            ["0::/pods/a:b\n", "0::/pods/c\n", "0::/\n", "3:cpu:/pods\n2:memory:/job\n", "2:cpu,memory:/unseen\n", ""];
        let caps = groups.map(|groups| of_control_groups(groups, &mount));
        std::fs::remove_dir_all(&mount).unwrap();
        assert_eq!(caps, [Some(3000), Some(2000), None, Some(4000), Some(5000), None]);
    }
}
