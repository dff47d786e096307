//! What the vectorizer knows while it emits a region. The other files add its methods.

use heddle_ir::{Block, Builder, SecondaryMap, Value, Var};
use rustc_hash::FxHashMap;

use super::gang::Gang;
use super::held::Held;
use super::staged::Products;
use crate::analysis::{Analyzed, Weights};
use crate::{Remark, Target};

/// What ties a region's code to the group function around it.
pub struct Surroundings<'a> {
    /// The position of the gang's first work-item.
    pub origin: [Value; 3],
    /// A uniform value for each parameter of the region.
    pub arguments: &'a [Value],
    /// The variable of the group function for each variable that the region sets.
    pub outputs: &'a SecondaryMap<Var, Option<Var>>,
    /// Where `Resume` leads, which a fast copy uses to decline a gang.
    pub declined: Option<Block>,
    pub target: Target,
}

pub struct Vectorizer<'a, 'f> {
    pub b: &'a mut Builder<'f>,
    pub code: &'a Analyzed<'a>,
    pub weights: Weights,
    pub gang: Gang,
    pub surroundings: &'a Surroundings<'a>,
    pub held: SecondaryMap<Value, Option<Held>>,
    pub labels: FxHashMap<Block, Label>,
    pub remarks: Vec<Remark>,
    pub products: Products,
}

/// A label or a loop's header that is open for edges.
#[derive(Clone)]
pub struct Label {
    pub block: Block,
    /// Absent if the lanes that arrive are those that entered the scope.
    pub mask: Option<Vec<Var>>,
    pub params: Vec<Vec<Var>>,
}
