//! Control-flow graphs, dominators and natural loops, over any numbering of blocks.

use cranelift_entity::{EntityRef, EntitySet, PrimaryMap, SecondaryMap};
use smallvec::SmallVec;

use crate::Block;
use crate::handles::handles;

/// The part of a graph that its entry reaches.
pub struct Graph {
    successors: SecondaryMap<Block, SmallVec<[Block; 2]>>,
    predecessors: SecondaryMap<Block, SmallVec<[Block; 2]>>,
    order: Vec<Block>,
    rank: Vec<u32>,
}

impl Graph {
    pub fn new<I: IntoIterator<Item = Block>>(
        block_count: usize,
        entry: Block,
        successors_of: impl Fn(Block) -> I,
    ) -> Graph {
        let mut successors = SecondaryMap::<Block, SmallVec<[Block; 2]>>::new();
        let mut seen = EntitySet::new();
        let mut order = Vec::new();
        let mut stack = vec![(entry, 0)];
        seen.insert(entry);
        successors[entry] = successors_of(entry).into_iter().collect();
        while let Some((block, visited)) = stack.pop() {
            // Taking the last successor first puts the first one first in the order.
            let Some(&next) = successors[block].iter().rev().nth(visited) else {
                order.push(block);
                continue;
            };
            stack.push((block, visited + 1));
            if seen.insert(next) {
                successors[next] = successors_of(next).into_iter().collect();
                stack.push((next, 0));
            }
        }
        order.reverse();

        let mut predecessors = SecondaryMap::<Block, SmallVec<[Block; 2]>>::new();
        let mut rank = vec![u32::MAX; block_count];
        for (index, &block) in order.iter().enumerate() {
            rank[block.index()] = index as u32;
            for &successor in &successors[block] {
                predecessors[successor].push(block);
            }
        }
        Graph { successors, predecessors, order, rank }
    }

    /// The reachable blocks in reverse postorder.
    pub fn order(&self) -> &[Block] {
        &self.order
    }

    /// A reachable block's index in `order`.
    pub fn rank(&self, block: Block) -> u32 {
        self.rank[block.index()]
    }

    pub fn contains(&self, block: Block) -> bool {
        self.rank.get(block.index()).is_some_and(|&rank| rank != u32::MAX)
    }

    pub fn has_cycle(&self) -> bool {
        let goes_back = |&from: &Block| {
            self.successors(from).iter().any(|&to| self.rank(to) <= self.rank(from))
        };
        self.order().iter().any(goes_back)
    }

    pub fn successors(&self, block: Block) -> &[Block] {
        &self.successors[block]
    }

    /// The source of each edge into the block; one that has two such edges is listed twice.
    pub fn predecessors(&self, block: Block) -> &[Block] {
        &self.predecessors[block]
    }
}

/// The blocks found from `starts` by following `next`, `starts` included.
pub fn reach<I: IntoIterator<Item = Block>>(
    starts: impl IntoIterator<Item = Block>,
    mut next: impl FnMut(Block) -> I,
) -> EntitySet<Block> {
    let mut found = EntitySet::new();
    let mut pending: Vec<Block> = starts.into_iter().collect();
    while let Some(block) = pending.pop() {
        if found.insert(block) {
            pending.extend(next(block));
        }
    }
    found
}

pub struct Dominators {
    parent: SecondaryMap<Block, Option<Block>>,
    children: SecondaryMap<Block, SmallVec<[Block; 2]>>,
    /// Each block's number in a preorder of the tree, and the size of its subtree.
    subtree: SecondaryMap<Block, (u32, u32)>,
}

impl Dominators {
    /// Uses the iteration of Cooper, Harvey and Kennedy.
    pub fn new(graph: &Graph) -> Dominators {
        let (&entry, rest) = graph.order().split_first().expect("a graph has an entry");
        let mut parent = SecondaryMap::<Block, Option<Block>>::new();
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for &block in rest {
                let common = |mut a: Block, mut b: Block| {
                    while a != b {
                        let later = if graph.rank(a) > graph.rank(b) { &mut a } else { &mut b };
                        *later = parent[*later].unwrap_or(entry);
                    }
                    a
                };
                // Taking the predecessors last to first keeps this linear for a block that a long
                // chain of tests all branch to.
                let sources = graph.predecessors(block).iter().rev().copied();
                let found = sources.filter(|&b| b == entry || parent[b].is_some()).reduce(common);
                changed |= std::mem::replace(&mut parent[block], found) != found;
            }
        }

        let mut children = SecondaryMap::<Block, SmallVec<[Block; 2]>>::new();
        let mut subtree = SecondaryMap::with_default((0, 1));
        for &block in rest.iter().rev() {
            subtree[parent[block].unwrap_or(entry)].1 += subtree[block].1;
        }
        for &block in rest {
            let above = parent[block].unwrap_or(entry);
            subtree[block].0 = match children[above].last() {
                Some(&sibling) => subtree[sibling].0 + subtree[sibling].1,
                None => subtree[above].0 + 1,
            };
            children[above].push(block);
        }
        Dominators { parent, children, subtree }
    }

    /// The immediate dominator, which the entry lacks.
    pub fn parent(&self, block: Block) -> Option<Block> {
        self.parent[block]
    }

    /// The blocks that this one dominates immediately, in reverse postorder.
    pub fn children(&self, block: Block) -> &[Block] {
        &self.children[block]
    }

    /// Whether every path to `b` passes `a`. Both must be reachable.
    pub fn dominates(&self, a: Block, b: Block) -> bool {
        let (first, size) = self.subtree[a];
        (first..first + size).contains(&self.subtree[b].0)
    }
}

handles! {
    Loop = "loop";
}

pub struct LoopData {
    pub header: Block,
    pub parent: Option<Loop>,
    /// The sources of the edges back to the header.
    pub latches: Vec<Block>,
    /// All blocks, those of inner loops included, in reverse postorder.
    pub blocks: Vec<Block>,
}

/// The natural loops. A cycle with several entries is not among them.
pub struct Loops {
    /// Inner loops come before the loops around them.
    pub all: PrimaryMap<Loop, LoopData>,
    innermost: SecondaryMap<Block, Option<Loop>>,
}

impl Loops {
    pub fn new(graph: &Graph, dominators: &Dominators) -> Loops {
        let mut loops = Loops { all: PrimaryMap::new(), innermost: SecondaryMap::new() };
        for &header in graph.order().iter().rev() {
            let sources = graph.predecessors(header).iter().copied();
            let latches: Vec<Block> =
                sources.filter(|&b| dominators.dominates(header, b)).collect();
            if latches.is_empty() {
                continue;
            }
            let mut pending = latches.clone();
            let this = loops.all.push(LoopData { header, parent: None, latches, blocks: vec![] });
            loops.innermost[header] = Some(this);
            while let Some(block) = pending.pop() {
                let entered_at = match loops.around(block).last() {
                    Some(outermost) if outermost == this => continue,
                    Some(inner) => {
                        loops.all[inner].parent = Some(this);
                        loops.all[inner].header
                    }
                    None => {
                        loops.innermost[block] = Some(this);
                        block
                    }
                };
                pending.extend(graph.predecessors(entered_at));
            }
        }
        for &block in graph.order() {
            for member_of in loops.around(block).collect::<SmallVec<[Loop; 4]>>() {
                loops.all[member_of].blocks.push(block);
            }
        }
        loops
    }

    pub fn innermost(&self, block: Block) -> Option<Loop> {
        self.innermost[block]
    }

    /// The loops that hold the block, from the inside out.
    pub fn around(&self, block: Block) -> impl Iterator<Item = Loop> {
        std::iter::successors(self.innermost[block], |&inner| self.all[inner].parent)
    }

    pub fn contains(&self, outer: Loop, block: Block) -> bool {
        self.around(block).any(|found| found == outer)
    }

    pub fn headed_by(&self, block: Block) -> Option<Loop> {
        self.innermost[block].filter(|&found| self.all[found].header == block)
    }
}
