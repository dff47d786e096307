//! The limit that control groups put on this process's memory.

use std::ffi::OsString;
use std::fs;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};

/// The lowest limit of the process's own group and those above it, in either version of cgroups.
/// `root` is the root of the file system.
pub(crate) fn memory_limit(root: &Path) -> Option<u64> {
    let read = |name| Some(String::from_utf8_lossy(&fs::read(root.join(name)).ok()?).into_owned());
    let (groups, mounts) = (read("proc/self/cgroup")?, read("proc/self/mountinfo")?);
    mounts.lines().filter_map(Mount::parse).filter_map(|mount| mount.limit(root, &groups)).min()
}

/// A mount of a hierarchy that may limit memory.
struct Mount {
    /// The group that it shows. In a container, that is not the topmost.
    group: PathBuf,
    point: PathBuf,
    /// How `/proc/self/cgroup` names the hierarchy.
    controller: &'static str,
    limit_file: &'static str,
}

impl Mount {
    fn parse(line: &str) -> Option<Mount> {
        let (place, source) = line.split_once(" - ")?;
        let (controller, limit_file) = match source.split(' ').collect::<Vec<_>>()[..] {
            ["cgroup2", ..] => ("", "memory.max"),
            ["cgroup", _, options] if lists(options, "memory") => {
                ("memory", "memory.limit_in_bytes")
            }
            _ => return None,
        };
        let mut paths = place.split(' ').skip(3).map(unescape);
        Some(Mount { group: paths.next()?, point: paths.next()?, controller, limit_file })
    }

    fn limit(&self, root: &Path, groups: &str) -> Option<u64> {
        let own = groups.lines().find_map(|line| {
            let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
            lists(controllers, self.controller).then_some(Path::new(group))
        })?;
        let top = root.join(self.point.strip_prefix("/").ok()?);
        let limit_of = |group| {
            fs::read_to_string(top.join(group).join(self.limit_file)).ok()?.trim().parse().ok()
        };
        own.strip_prefix(&self.group).ok()?.ancestors().filter_map(limit_of).min()
    }
}

fn lists(list: &str, wanted: &str) -> bool {
    list.split(',').any(|item| item == wanted)
}

/// `mountinfo` writes spaces and backslashes in octal, as `\040`.
fn unescape(field: &str) -> PathBuf {
    let mut parts = field.split('\\');
    let mut bytes = Vec::from(parts.next().unwrap_or_default());
    for (digits, rest) in parts.filter_map(|part| part.split_at_checked(3)) {
        bytes.extend(u8::from_str_radix(digits, 8).into_iter().chain(rest.bytes()));
    }
    OsString::from_vec(bytes).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    const V2: &str = "30 24 0:26 / /cg rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n";

    fn limit(groups: &str, mounts: &str, files: &[(&str, &str)]) -> Option<u64> {
        let root = tempfile::tempdir().unwrap();
        let own = [("proc/self/cgroup", groups), ("proc/self/mountinfo", mounts)];
        for (name, text) in own.iter().chain(files) {
            let path = root.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        memory_limit(root.path())
    }

    #[test]
    fn the_lowest_limit_above_a_nested_group_holds() {
        let files = [
            ("cg/a/memory.max", "3000\n"),
            ("cg/a/b/memory.max", "5000\n"),
            ("cg/a/b/c:d/memory.max", "max\n"),
            ("cg/other/memory.max", "10\n"),
        ];
        assert_eq!(limit("0::/a/b/c:d\n", V2, &files), Some(3000));
        assert_eq!(limit("0::/\n", V2, &files), None);
        assert_eq!(limit("0::/\n", V2, &[("cg/memory.max", "70\n")]), Some(70));
    }

    #[test]
    fn version_1_is_read_beside_an_empty_version_2() {
        let mounts = format!(
            "{V2}37 36 0:33 / /v1/cpu rw - cgroup cgroup rw,cpu\n\
             40 36 0:36 / /v1/memory rw - cgroup cgroup rw,blkio,memory\n"
        );
        let files = [
            ("v1/memory/memory.limit_in_bytes", "9223372036854771712\n"),
            ("v1/memory/job/memory.limit_in_bytes", "4096\n"),
            ("v1/memory/other/memory.limit_in_bytes", "1\n"),
        ];
        assert_eq!(limit("5:cpu:/other\n4:blkio,memory:/job\n0::/\n", &mounts, &files), Some(4096));
    }

    #[test]
    fn a_container_sees_its_own_group_at_the_mount_point() {
        let mounts = "40 36 0:36 /pod/a\\134x2db /my\\040cg ro - cgroup cgroup rw,memory\n";
        let files = [("my cg/memory.limit_in_bytes", "8192\n")];
        assert_eq!(limit("4:memory:/pod/a\\x2db\n", mounts, &files), Some(8192));
        assert_eq!(limit("4:memory:/pod/other\n", mounts, &files), None);
    }
}
