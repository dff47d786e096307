//! Finds which values differ between work-items, and where each waits.

use heddle_ir::{Function, Value, Var};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::{Analyzed, Lanes};
use crate::layout::Layout;
use crate::memory::{GroupMemory, ItemArray};
use crate::passes::form_regions::{Region, Regions, exits};

/// Where a value waits between two regions.
#[derive(Clone, Copy, PartialEq)]
pub enum Home {
    Once(Var),
    PerItem(ItemArray),
}

/// A parameter, by the numbers of its region and itself.
type Input = (usize, usize);

/// Each value that a region passes on, with the parameter that receives it.
fn handovers(function: &Function) -> impl Iterator<Item = (Value, Input)> {
    exits(function).into_iter().flat_map(|(block, next)| {
        let args = if next == 0 { &[] } else { function[block].terminator.own_operands() };
        args.iter().enumerate().map(move |(index, &arg)| (arg, (next as usize, index)))
    })
}

/// What is proved of the work-items at the cuts.
pub struct Survey {
    /// The parameters that may differ between work-items.
    pub varying: FxHashSet<Input>,
    /// For each region, whether it may send only some of its work-items on to a region.
    pub splits: Vec<bool>,
}

/// A region has one exit to each other, so the shape of a value there accounts for all the ways in
/// which work-items come to it.
pub fn survey(regions: &Regions, layout: &Layout) -> Survey {
    let mut varying = FxHashSet::default();
    if !regions.are_aligned {
        // Work-items may come to a cut at different times, and from different regions.
        for (number, region) in regions.all.iter().enumerate() {
            let changing = region.live.iter().enumerate().filter(|(_, live)| !live.is_fixed);
            varying.extend(changing.map(|(index, _)| (number, index)));
        }
    }
    let mut splits: Vec<Option<bool>> = vec![None; regions.all.len()];
    while let Some(number) = splits.iter().position(Option::is_none) {
        let function = &regions.all[number].function;
        let onward: Vec<_> = exits(function).into_iter().filter(|&(_, next)| next != 0).collect();
        if onward.is_empty() {
            splits[number] = Some(false);
            continue;
        }
        let params = function.params().iter().enumerate();
        let params =
            params.filter(|&(index, _)| varying.contains(&(number, index))).map(|(_, &p)| p);
        let code = Analyzed::with_varying(function, layout.scope(), params);
        splits[number] = Some(onward.iter().any(|&(b, _)| code.uniformity.lanes(b) != Lanes::ALL));
        for (value, input) in handovers(function) {
            if !code.shape(value).is_uniform() && varying.insert(input) {
                splits[input.0] = None;
            }
        }
    }
    Survey { varying, splits: splits.into_iter().flatten().collect() }
}

/// For each region, the home of each parameter.
pub fn assign_homes(
    regions: &[Region],
    varying: &FxHashSet<Input>,
    layout: &Layout,
    group: &mut Function,
    memory: &mut GroupMemory,
) -> Vec<Vec<Home>> {
    let classes = classes(regions, varying);
    let type_of = |(number, index): Input| {
        regions[number].function[regions[number].function.params()[index]].ty
    };
    let mut arrays: Vec<(ItemArray, u32, FxHashSet<usize>)> = Vec::new();
    let mut per_item = FxHashMap::default();
    for class in classes {
        let ty = type_of(class[0]);
        let is_free = |(_, bytes, users): &(_, u32, FxHashSet<usize>)| {
            *bytes == ty.bytes() && class.iter().all(|(number, _)| !users.contains(number))
        };
        let index = arrays.iter().position(is_free).unwrap_or_else(|| {
            arrays.push((memory.allocate_per_item(ty, layout), ty.bytes(), FxHashSet::default()));
            arrays.len() - 1
        });
        arrays[index].2.extend(class.iter().map(|&(number, _)| number));
        per_item.extend(class.iter().map(|&input| (input, arrays[index].0)));
    }

    let mut fixed = FxHashMap::default();
    let mut home = |input: Input| match (per_item.get(&input), regions[input.0].live[input.1]) {
        (Some(&array), _) => Home::PerItem(array),
        (None, live) if live.is_fixed => Home::Once(
            *fixed.entry(live.original).or_insert_with(|| group.vars.push(type_of(input))),
        ),
        (None, _) => Home::Once(group.vars.push(type_of(input))),
    };
    let homes = regions.iter().enumerate().map(|(number, region)| {
        (0..region.live.len()).map(|index| home((number, index))).collect()
    });
    homes.collect()
}

/// Groups the varying parameters that are passed straight to each other, as long as no group has
/// two of one region.
fn classes(regions: &[Region], varying: &FxHashSet<Input>) -> Vec<Vec<Input>> {
    let mut inputs: Vec<Input> = varying.iter().copied().collect();
    inputs.sort_unstable();
    let mut class_of: FxHashMap<Input, usize> = inputs.iter().copied().zip(0..).collect();
    let mut classes: Vec<Vec<Input>> = inputs.into_iter().map(|input| vec![input]).collect();
    for (number, region) in regions.iter().enumerate() {
        let indices: FxHashMap<Value, usize> =
            region.function.params().iter().copied().zip(0..).collect();
        for (value, to) in handovers(&region.function) {
            let from = indices.get(&value).and_then(|&index| class_of.get(&(number, index)));
            let (Some(&a), Some(&b)) = (from, class_of.get(&to)) else { continue };
            let (small, large) = if classes[a].len() < classes[b].len() { (a, b) } else { (b, a) };
            if classes[small].iter().all(|x| classes[large].iter().all(|y| x.0 != y.0)) {
                let moved = std::mem::take(&mut classes[small]);
                class_of.extend(moved.iter().map(|&input| (input, large)));
                classes[large].extend(moved);
            }
        }
    }
    classes.retain(|class| !class.is_empty());
    classes
}
