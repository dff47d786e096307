//! The entry points' signatures, so that the crates above can build until the passes are here.

use heddle_ir::abi::Grid;
use heddle_ir::{Kernel, Module};

use crate::{Error, Facts, GroupProgram, Observer, Plan, Target, Traits};

pub fn traits(_: &Module, _: &Kernel) -> Traits {
    Traits::default()
}

pub fn choose_local_size(_: &Traits, _: [u64; 3], _: bool) -> [u64; 3] {
    [1; 3]
}

pub fn plan(_: &Traits, _: &Grid, _: bool, _: bool) -> Plan {
    panic!("the passes are not here yet")
}

pub fn compile(
    _: &Module,
    _: &Kernel,
    _: Facts,
    _: Target,
    _: Option<Observer>,
) -> Result<GroupProgram, Error> {
    panic!("the passes are not here yet")
}
