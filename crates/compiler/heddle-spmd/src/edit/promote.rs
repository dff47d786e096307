//! Replaces variables by SSA values.
//!
//! A variable may need a parameter wherever two of its assignments first meet: on their iterated
//! dominance frontier. Only those that a read leads back to are made, so the work for a variable
//! does not grow with the number of blocks that it merely lives through.

use heddle_ir::graph::{Dominators, Graph};
use heddle_ir::{Block, EntitySet, Function, Op, SecondaryMap, Value, Var};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{incoming, remove_trivial_params};

/// Replaces the variables from `first` on; earlier ones must never be read. One that is read before
/// it is set is undefined.
pub fn promote(function: &mut Function, first: Var) {
    let graph = function.graph();
    let mut replacements = SecondaryMap::<Value, Option<Value>>::new();
    let mut uses = SecondaryMap::<Var, Uses>::new();
    for &block in graph.order() {
        let mut insts = std::mem::take(&mut function[block].insts);
        insts.retain(|&inst| {
            match function[inst].op {
                Op::Get(var) => match uses[var].left.last() {
                    Some(&(at, value)) if at == block => replacements[inst] = Some(value),
                    _ => uses[var].read.push((block, inst)),
                },
                Op::Set(var) if var >= first => {
                    uses[var].left.pop_if(|(at, _)| *at == block);
                    uses[var].left.push((block, function[inst].args[0]));
                }
                _ => return true,
            }
            false
        });
        function[block].insts = insts;
    }

    let (tree, mut added) = (Tree::new(&graph), EntitySet::new());
    for (var, uses) in uses.iter().filter(|(_, uses)| !uses.read.is_empty()) {
        let mut sites = Sites::new(&tree, var, uses);
        for &(block, get) in &uses.read {
            replacements[get] = Some(sites.on_entry(function, block));
        }
        while let Some((block, param)) = sites.unfinished.pop() {
            added.insert(param);
            for (source, index) in incoming(function, &graph, block) {
                let value = sites.on_exit(function, source);
                function[source].terminator.edges_mut()[index].args.push(value);
            }
        }
    }

    // What a read gives may be another read.
    let resolve = |value: Value| {
        let chain = std::iter::successors(Some(value), |&value| replacements[value]);
        let chain: SmallVec<[Value; 4]> = chain.collect();
        let (&end, links) = chain.split_last().expect("it starts with the value");
        links.iter().for_each(|&link| replacements[link] = Some(end));
        end
    };
    function.map_operands(resolve);
    remove_trivial_params(function, |param| added.contains(param));
    function.vars =
        function.vars.iter().take_while(|&(var, _)| var < first).map(|(_, &ty)| ty).collect();
}

#[derive(Clone, Default)]
struct Uses {
    /// What each block that sets the variable leaves in it.
    left: Vec<(Block, Value)>,
    /// The reads of what it holds on entry to their block.
    read: Vec<(Block, Value)>,
}

/// The dominator tree, with each block's number in a preorder and its dominance frontier.
struct Tree {
    dominators: Dominators,
    preorder: SecondaryMap<Block, u32>,
    frontier: SecondaryMap<Block, Vec<Block>>,
}

impl Tree {
    fn new(graph: &Graph) -> Tree {
        let dominators = Dominators::new(graph);
        let (mut preorder, mut pending) = (SecondaryMap::new(), vec![Function::ENTRY]);
        for number in 0.. {
            let Some(block) = pending.pop() else { break };
            preorder[block] = number;
            pending.extend(dominators.children(block));
        }
        let mut frontier = SecondaryMap::<Block, Vec<Block>>::new();
        for &join in graph.order() {
            for &source in graph.predecessors(join) {
                let mut above = Some(source);
                while let Some(block) = above.filter(|&it| Some(it) != dominators.parent(join))
                    && frontier[block].last() != Some(&join)
                {
                    frontier[block].push(join);
                    above = dominators.parent(block);
                }
            }
        }
        Tree { dominators, preorder, frontier }
    }
}

/// A block in which one variable may change.
struct Site {
    block: Block,
    /// The index of the nearest site that dominates it.
    above: Option<usize>,
    /// Whether assignments meet on entry, and the parameter for that once it is made.
    is_join: bool,
    param: Option<Value>,
    left: Option<Value>,
}

struct Sites<'t> {
    tree: &'t Tree,
    var: Var,
    /// In preorder.
    all: Vec<Site>,
    /// The parameters that have no arguments yet.
    unfinished: Vec<(Block, Value)>,
}

impl<'t> Sites<'t> {
    fn new(tree: &'t Tree, var: Var, uses: &Uses) -> Sites<'t> {
        let site = |block, left| Site { block, above: None, is_join: false, param: None, left };
        let mut found: FxHashMap<Block, Site> =
            uses.left.iter().map(|&(block, value)| (block, site(block, Some(value)))).collect();
        let mut pending: Vec<Block> = found.keys().copied().collect();
        while let Some(block) = pending.pop() {
            for &join in &tree.frontier[block] {
                let entry = found.entry(join).or_insert_with(|| {
                    pending.push(join);
                    site(join, None)
                });
                entry.is_join = true;
            }
        }
        let mut sites =
            Sites { tree, var, all: found.into_values().collect(), unfinished: Vec::new() };
        sites.all.sort_by_key(|site| tree.preorder[site.block]);
        for index in 1..sites.all.len() {
            sites.all[index].above = sites.dominating(Some(index - 1), sites.all[index].block);
        }
        sites
    }

    /// The first site from `start` upward that dominates a block.
    fn dominating(&self, start: Option<usize>, block: Block) -> Option<usize> {
        std::iter::successors(start, |&index| self.all[index].above)
            .find(|&index| self.tree.dominators.dominates(self.all[index].block, block))
    }

    /// The nearest site that dominates a block, which may be the block itself.
    fn nearest(&self, block: Block) -> Option<usize> {
        let preorder = &self.tree.preorder;
        let past = self.all.partition_point(|site| preorder[site.block] <= preorder[block]);
        self.dominating(past.checked_sub(1), block)
    }

    fn on_entry(&mut self, function: &mut Function, block: Block) -> Value {
        match self.nearest(block) {
            Some(index) if self.all[index].block != block => self.after(function, Some(index)),
            Some(index) if self.all[index].is_join => self.param(function, index),
            own => self.after(function, own.and_then(|index| self.all[index].above)),
        }
    }

    fn on_exit(&mut self, function: &mut Function, block: Block) -> Value {
        self.after(function, self.nearest(block))
    }

    fn after(&mut self, function: &mut Function, site: Option<usize>) -> Value {
        match site {
            Some(index) => self.all[index].left.unwrap_or_else(|| self.param(function, index)),
            None => function.undef(function.vars[self.var]),
        }
    }

    fn param(&mut self, function: &mut Function, index: usize) -> Value {
        let site = &mut self.all[index];
        *site.param.get_or_insert_with(|| {
            let param = function.add_param(site.block, function.vars[self.var]);
            self.unfinished.push((site.block, param));
            param
        })
    }
}
