//! The variables of a module.

use rustc_hash::FxHashMap;

use crate::emit::{Emitter, Object, Value, escaped, symbol};
use crate::syntax::{Datum, Linkage, Storage, Type, Variable};
use crate::{Error, ModuleError, Result};

/// Makes the variables known to the code, and gives their text. The functions must be known.
pub fn define(e: &mut Emitter, variables: &[Variable]) -> Result<String, ModuleError> {
    let mut chosen = FxHashMap::<&str, usize>::default();
    for (index, variable) in variables.iter().enumerate() {
        let Variable { name, line, .. } = variable;
        let space = address_space(variable).map_err(|cause| cause.at(*line))?;
        let is_defined = |&index: &usize| variables[index].linkage != Linkage::Extern;
        let was_defined = chosen.get(&**name).is_some_and(is_defined);
        if e.functions.contains_key(name) || was_defined && is_defined(&index) {
            return Err(Error::Duplicate(name.clone()).at(*line));
        }
        if !was_defined {
            let pointer = format!("addrspacecast (ptr addrspace({space}) {} to ptr)", symbol(name));
            let address = Value { ty: Type::POINTER, name: pointer };
            e.objects.insert(name.clone(), Object::of(variable, address));
            chosen.insert(name, index);
        }
    }
    let all = variables.iter().enumerate().filter(|(index, it)| chosen[&*it.name] == *index);
    all.map(|(_, it)| definition(e, it).map_err(|cause| cause.at(it.line))).collect()
}

fn address_space(variable: &Variable) -> Result<u32> {
    match variable.storage {
        _ if variable.count.is_some() => Err(variable.fault("cannot have a count")),
        Storage::Global => Ok(1),
        Storage::Shared => Ok(3),
        Storage::Constant => Ok(4),
        _ => Err(variable.fault("must stand in a function")),
    }
}

/// Shared memory without a size is the launch's dynamic memory. The host may change any variable
/// outside shared memory, also one that other modules cannot see.
fn definition(e: &Emitter, variable: &Variable) -> Result<String> {
    let (bytes, is_shared) = (variable.bytes(), variable.storage == Storage::Shared);
    let linkage = match variable.linkage {
        _ if is_shared && bytes == 0 => "external",
        Linkage::Extern if !is_shared => "external",
        Linkage::Extern | Linkage::Weak => "weak",
        Linkage::Internal => "internal",
        Linkage::Visible => "",
    };
    let content = match linkage {
        "external" => format!("global [{bytes} x i8]"),
        _ if is_shared => format!("global [{bytes} x i8] undef"),
        _ => format!("externally_initialized global {}", initial_value(e, variable)?),
    };
    let (name, space, align) = (symbol(&variable.name), address_space(variable)?, variable.align);
    let section = if variable.is_managed { ", section \"heddle_managed\"" } else { "" };
    Ok(format!("{name} = {linkage} addrspace({space}) {content}{section}, align {align}\n"))
}

/// A packed struct of runs of bytes, addresses, and the zeros between them.
fn initial_value(e: &Emitter, variable: &Variable) -> Result<String> {
    let zeros = |count: u64| (format!("[{count} x i8]"), "zeroinitializer".to_string());
    let (mut members, mut end) = (Vec::new(), 0);
    for (start, datum) in &variable.contents {
        if *start > end {
            members.push(zeros(start - end));
        }
        let (size, member) = match datum {
            Datum::Bytes(run) => {
                (run.len(), (format!("[{} x i8]", run.len()), format!("c\"{}\"", escaped(run))))
            }
            Datum::Address(name, distance) => {
                let start = e.address_of(name).ok_or_else(|| Error::Name(name.clone()))?;
                (8, ("ptr".into(), format!("getelementptr (i8, {start}, i64 {distance})")))
            }
        };
        members.push(member);
        end = start + size as u64;
    }
    members.push(zeros(variable.bytes() - end));
    let types = Vec::from_iter(members.iter().map(|(ty, _)| &**ty)).join(", ");
    let values = Vec::from_iter(members.iter().map(|(ty, value)| format!("{ty} {value}")));
    Ok(format!("<{{ {types} }}> <{{ {} }}>", values.join(", ")))
}
