//! How a check reports a fault.

pub type Checked = Result<(), String>;

pub fn require(holds: bool, fault: &str) -> Checked {
    if holds { Ok(()) } else { Err(fault.to_owned()) }
}
