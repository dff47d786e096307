//! Special registers.

use heddle_ir::{HostFunction, PerDimension, Primitive};

use super::state::Emitter;
use super::value::Value;
use crate::syntax::{COMPONENTS, Type};

fn thread(e: &mut Emitter) -> Value {
    let id = e.ask(Primitive::LocalLinearId, &[]);
    e.reinterpret(&id, Type::U32)
}

pub fn lane(e: &mut Emitter) -> Value {
    let id = thread(e);
    e.with("and", &id, 31)
}

fn lane_mask(e: &mut Emitter, shifted: i32, inverted: i32) -> Value {
    let lane = lane(e);
    let moved = e.binary("shl", &Value::word(shifted), &lane);
    e.with("xor", &moved, inverted)
}

fn clock(e: &mut Emitter, shift: u32) -> Value {
    let context = e.ask(Primitive::HostContext, &[]);
    let now = e.ask(Primitive::Host(HostFunction::Clock), &[&context]);
    e.with("lshr", &now, shift)
}

/// Whether it is one of the driver's registers or a performance counter, which nothing sets.
fn is_unset(name: &str) -> bool {
    (0..32).any(|number| name == format!("%envreg{number}"))
        || (0..8).any(|number| name.trim_end_matches("_64") == format!("%pm{number}"))
}

pub fn special_register(e: &mut Emitter, name: &str) -> Option<Value> {
    if let Some((vector, axis)) = name.split_once('.') {
        let axis = COMPONENTS.iter().position(|known| *known == axis)? as u32;
        let query = Primitive::PerDimension(match vector {
            "%tid" => PerDimension::LocalId,
            "%ntid" => PerDimension::LocalSize,
            "%ctaid" => PerDimension::GroupId,
            "%nctaid" => PerDimension::GroupCount,
            _ => return None,
        });
        return Some(if axis == 3 { Value::word(0) } else { e.ask(query, &[&Value::word(axis)]) });
    }
    Some(match name {
        "%laneid" => lane(e),
        "%lanemask_eq" => lane_mask(e, 1, 0),
        "%lanemask_ge" => lane_mask(e, -1, 0),
        "%lanemask_gt" => lane_mask(e, -2, 0),
        "%lanemask_lt" => lane_mask(e, -1, -1),
        "%lanemask_le" => lane_mask(e, -2, -1),
        "%warpid" => {
            let id = thread(e);
            e.with("lshr", &id, 5)
        }
        "%nwarpid" => Value::word(64),
        // Nothing may rely on where a block runs, so all are said to run in one place.
        "%smid" => Value::word(0),
        "%nsmid" => Value::word(1),
        "%dynamic_smem_size" => e.ask(Primitive::DynamicLocalSize, &[]),
        "%clock" | "%clock64" | "%globaltimer" | "%globaltimer_lo" => clock(e, 0),
        "%clock_hi" | "%globaltimer_hi" => clock(e, 32),
        // Only a graph that was launched from the device has one.
        "%current_graph_exec" => Value::word(0),
        _ if is_unset(name) => Value::word(0),
        _ => return None,
    })
}
