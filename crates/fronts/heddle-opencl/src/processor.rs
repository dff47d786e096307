//! What Linux says of the host's processor. On Arm, `/proc/cpuinfo` has none of it.

use std::fs::read_to_string;
use std::sync::LazyLock;

use heddle_compiler::Cpu;

pub fn name() -> String {
    let by_llvm = || Some(Cpu::named("native").ok()?.name().to_owned());
    property("model name").map(str::to_owned).or_else(by_llvm).unwrap_or_else(|| "CPU".into())
}

/// Zero if it is not known.
pub fn megahertz() -> u32 {
    let by_sysfs = || Some(attribute("cpufreq/cpuinfo_max_freq")? / 1000);
    property("cpu MHz").and_then(leading_number).or_else(by_sysfs).unwrap_or(0)
}

/// Zero if it is not known.
pub fn cache_bytes() -> u64 {
    let second_level = || attribute("cache/index2/size");
    u64::from(property("cache size").and_then(leading_number).or_else(second_level).unwrap_or(0))
        << 10
}

/// The first value that `/proc/cpuinfo` gives for it.
fn property(name: &str) -> Option<&'static str> {
    static TEXT: LazyLock<String> =
        LazyLock::new(|| read_to_string("/proc/cpuinfo").unwrap_or_default());
    let mut pairs = TEXT.lines().filter_map(|line| line.split_once(':'));
    pairs.find(|(key, _)| key.trim() == name).map(|(_, value)| value.trim())
}

fn attribute(path: &str) -> Option<u32> {
    leading_number(&read_to_string(format!("/sys/devices/system/cpu/cpu0/{path}")).ok()?)
}

fn leading_number(text: &str) -> Option<u32> {
    text.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

#[test]
fn a_number_ends_at_its_unit_or_its_fraction() {
    let texts = ["512 KB", "1024K\n", "2445.426", "3000000\n", "unknown"];
    assert_eq!(texts.map(leading_number), [Some(512), Some(1024), Some(2445), Some(3000000), None]);
}
