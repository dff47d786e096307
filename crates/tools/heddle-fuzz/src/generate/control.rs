//! Chooses statements, and makes those that steer: branches, loops and jumps.

use heddle_ir::BinaryOp::*;
use heddle_ir::{IntCmp, Query, Type};

use super::state::{Array, Rule};
use super::{Agreement, Feature, Generator, Known};
use crate::tree::{Expr, Stmt, Variable};

/// Makes statements, unless none of its kind are allowed at this point.
type Maker = fn(&mut Generator) -> Option<Vec<Stmt>>;

/// Each kind of statement, with its weight and the feature that it needs.
const MAKERS: &[(u32, Option<Feature>, Maker)] = &[
    (8, None, Generator::assignment),
    (3, None, Generator::definition),
    (5, None, Generator::store),
    (2, Some(Feature::Branches), Generator::guarded_loads),
    (8, Some(Feature::Branches), Generator::branch),
    (6, Some(Feature::Loops), Generator::any_loop),
    (1, Some(Feature::Loops), Generator::pointer_walk),
    (2, Some(Feature::Loops), Generator::running_sum),
    (2, Some(Feature::Loops), Generator::record_sums),
    (6, Some(Feature::Strides), Generator::row_update),
    (2, Some(Feature::Loops), Generator::edge_walk),
    (8, Some(Feature::LoneGroups), Generator::lone_loop),
    (8, Some(Feature::LoneGroups), Generator::lone_loop),
    (6, Some(Feature::Exits), Generator::exit),
    (2, Some(Feature::EarlyReturns), Generator::early_return),
    (4, Some(Feature::Calls), Generator::call),
    (3, Some(Feature::Barriers), Generator::lone_barrier),
    (7, Some(Feature::Barriers), Generator::exchange),
    (2, Some(Feature::Barriers), Generator::tree_reduction),
    (2, Some(Feature::Barriers), Generator::tile_loop),
    (6, Some(Feature::Atomics), Generator::atomic),
    (5, Some(Feature::Polling), Generator::locked_update),
    (4, Some(Feature::TryLocks), Generator::try_lock),
    (5, Some(Feature::Waits), Generator::flag_wait),
    (2, Some(Feature::Waits), Generator::gathering),
    (3, Some(Feature::Waits), Generator::take_turns),
    (4, Some(Feature::Waits), Generator::leader_polls),
    (4, Some(Feature::Waits), Generator::follow_earlier_group),
    (5, Some(Feature::LongLoops), Generator::long_loop),
    (8, Some(Feature::LongAddresses), Generator::long_address),
    (6, Some(Feature::Chains), Generator::else_if_chain),
    (4, Some(Feature::Switches), Generator::switch),
    (4, Some(Feature::Gotos), Generator::state_machine),
    (2, Some(Feature::UntakenBarriers), Generator::untaken_barrier),
    (2, Some(Feature::NumberedBarriers), Generator::lone_barrier),
    (5, Some(Feature::NumberedBarriers), Generator::split_barrier),
    (3, Some(Feature::NumberedBarriers), Generator::staggered_barriers),
    (6, Some(Feature::NumberedBarriers), Generator::producers_and_consumers),
    (3, Some(Feature::NumberedBarriers), Generator::team_barriers),
    (6, Some(Feature::EarlyMasks), Generator::early_mask),
    (7, Some(Feature::Warps), Generator::whole_warp_operation),
    (3, Some(Feature::Warps), Generator::warp_exchange),
    (2, Some(Feature::Warps), Generator::product),
    (7, Some(Feature::NamedLanes), Generator::named_lanes),
    (7, Some(Feature::ActiveLanes), Generator::active_lanes),
];

/// How a loop counts.
struct Counting {
    counter: Variable,
    start: Expr,
    goes_on: Expr,
    next: Expr,
    /// What each trip does besides random statements.
    work: Vec<Stmt>,
}

impl Generator {
    pub(super) fn statement(&mut self, body: &mut Vec<Stmt>) {
        self.statements_left = self.statements_left.saturating_sub(1);
        loop {
            let (weight, feature, make) = self.pick(MAKERS);
            let is_costly = feature.is_some_and(Feature::is_costly);
            if self.rng.u32(0..8) < weight
                && feature.is_none_or(|feature| self.has(feature))
                && (!is_costly || self.costly_left > 0)
                && let Some(statements) = make(self)
            {
                self.costly_left = self.costly_left.saturating_sub(is_costly.into());
                return body.extend(statements);
            }
        }
    }

    /// A few statements, on a path that is agreed on at `level` at best.
    pub(super) fn block(&mut self, level: Agreement) -> Vec<Stmt> {
        let outer = (self.control, self.scope.len());
        self.control = self.control.max(level);
        self.block_depth += 1;
        let mut body = Vec::new();
        self.statement(&mut body);
        while self.statements_left > 0 && !self.one_in(3) {
            self.statement(&mut body);
        }
        self.block_depth -= 1;
        self.control = outer.0;
        self.scope.truncate(outer.1);
        body
    }

    /// A block that all who enter leave at its end, as others may be waiting for them.
    pub(super) fn sealed_block(&mut self, level: Agreement) -> Vec<Stmt> {
        if self.statements_left == 0 {
            return Vec::new();
        }
        let exits = std::mem::take(&mut self.exits);
        let was_sealed = std::mem::replace(&mut self.is_sealed, true);
        let body = self.block(level);
        (self.exits, self.is_sealed) = (exits, was_sealed);
        body
    }

    fn branch(&mut self) -> Option<Vec<Stmt>> {
        self.statements_left.checked_sub(1)?;
        let (level, end) = (self.any_level(), self.fresh_id());
        let condition = self.condition(level);
        self.exits.push((end, level.max(self.control)));
        let yes = self.block(level);
        let no = if self.one_in(3) { self.block(level) } else { Vec::new() };
        self.exits.pop();
        Some(vec![Stmt::If(condition, yes, no), Stmt::Label(end)])
    }

    fn exit(&mut self) -> Option<Vec<Stmt>> {
        let allowed = self.exits.iter().copied().filter(|&(_, level)| level >= self.control);
        let (label, level) = self.rng.choice(allowed.collect::<Vec<_>>())?;
        // If the skipped code needs a whole warp or group, all of that must jump together.
        let inner = self.exits.iter().skip_while(|exit| exit.0 != label).map(|exit| exit.1);
        let level = inner.fold(level, Agreement::min);
        let condition = self.condition(level);
        let mut leaving = if self.one_in(3) { self.block(level) } else { Vec::new() };
        leaving.push(Stmt::Goto(label));
        Some(vec![Stmt::when(condition, leaving)])
    }

    fn early_return(&mut self) -> Option<Vec<Stmt>> {
        if self.is_sealed || self.loop_needs_all && self.loop_depth > 0 {
            return None;
        }
        let level = self.any_level();
        if self.in_kernel {
            self.departures = self.departures.max(Some(level.max(self.control)));
        }
        let condition = self.condition(level);
        let farewell = self.one_in(2).then(|| self.store_summary());
        Some(vec![Stmt::when(condition, farewell.into_iter().chain([Stmt::Return]).collect())])
    }

    pub(super) fn trip_count(&mut self, ty: Type, level: Agreement) -> Expr {
        match self.rng.u32(0..4) {
            0 if level == Agreement::Group => Expr::int(ty, self.rng.i64(1..5)),
            1 => self.index(ty, level, 1).expr.binary_imm(SMin, 4).binary_imm(SMax, -1),
            2 => self.index(ty, level, 1).expr.binary_imm(URem, 5),
            _ => self.value(ty, level, 0).binary_imm(And, 3),
        }
    }

    /// `for (counter = start; counter < end; counter += step) body`.
    pub(super) fn simple_loop(
        &mut self,
        counter: Variable,
        range: [Expr; 3],
        body: Vec<Stmt>,
    ) -> Vec<Stmt> {
        let counting = self.count_up(counter, range, body);
        let end = self.fresh_id();
        self.assemble(counting, None, end)
    }

    fn count_up(
        &mut self,
        counter: Variable,
        [start, end, step]: [Expr; 3],
        work: Vec<Stmt>,
    ) -> Counting {
        let goes_on = Expr::from(counter).compare(IntCmp::SLt, end);
        Counting { counter, start, goes_on, next: self.exact(counter.into(), Add, step), work }
    }

    /// Lays a loop out with its test first, or last with a copy before it.
    fn assemble(&mut self, counting: Counting, side_entry: Option<Stmt>, end: u32) -> Vec<Stmt> {
        let Counting { counter, start, goes_on, next, mut work } = counting;
        let test = Stmt::If(goes_on, Vec::new(), vec![Stmt::Goto(end)]);
        let mut all = vec![Stmt::Assign(counter, start)];
        all.extend(side_entry);
        work.push(Stmt::Assign(counter, next));
        if self.one_in(3) {
            work.insert(0, test);
        } else {
            all.push(test.clone());
            work.push(test);
        }
        all.extend([Stmt::Loop(work), Stmt::Label(end)]);
        all
    }

    fn any_loop(&mut self) -> Option<Vec<Stmt>> {
        if self.loop_depth == 3 || self.statements_left == 0 {
            return None;
        }
        let level = self.any_level().max(self.control);
        // Even a uniform count may have jumps that differ between work-items.
        let count_level = if self.one_in(3) { self.any_level().min(level) } else { level };
        let (mut counting, bound) = self.counting(count_level);
        let (next_trip, end, middle) = (self.fresh_id(), self.fresh_id(), self.fresh_id());
        let enters_sideways = self.has(Feature::Irreducible) && !self.one_in(3);
        let side_entry =
            enters_sideways.then(|| Stmt::when(self.condition(level), vec![Stmt::Goto(middle)]));

        self.scope.push(Known { variable: counting.counter, level, bound: Some(bound) });
        self.exits.extend([(end, level), (next_trip, level)]);
        self.loop_depth += 1;
        counting.work.extend(self.block(level));
        if enters_sideways {
            counting.work.push(Stmt::Label(middle));
            counting.work.extend(self.block(level));
        }
        counting.work.push(Stmt::Label(next_trip));
        self.loop_depth -= 1;
        self.exits.truncate(self.exits.len() - 2);
        Some(self.assemble(counting, side_entry, end))
    }

    /// A way to count, and a bound on the counter.
    fn counting(&mut self, level: Agreement) -> (Counting, i64) {
        let ty = self.index_type();
        let counter = self.temporary(ty);
        let constant = |value| Expr::int(ty, value);
        match self.rng.u32(0..6) {
            0 | 1 if level == Agreement::Item => self.grid_stride(counter),
            2 => {
                let start = match level {
                    Agreement::Group if self.one_in(2) => constant(self.pick(&[4, 8, 16])),
                    _ => self.value(ty, level, 0).binary_imm(And, 15),
                };
                let goes_on = Expr::from(counter).compare_imm(IntCmp::Ne, 0);
                let next = Expr::from(counter).binary_imm(LShr, 1);
                (Counting { counter, start, goes_on, next, work: Vec::new() }, 16)
            }
            3 => {
                let start = self.index(ty, level, 1);
                let mut first = start.expr.binary_imm(And, 1023);
                if self.one_in(2) {
                    first = first.binary_imm(Add, -3);
                }
                let (step, trips) = (self.rng.i64(1..4), self.trip_count(ty, Agreement::Group));
                let end = self.exact(first.clone(), Add, trips);
                (self.count_up(counter, [first, end, constant(step)], Vec::new()), 1040)
            }
            _ => {
                let end = self.trip_count(ty, level);
                (self.count_up(counter, [constant(0), end, constant(1)], Vec::new()), 6)
            }
        }
    }

    /// All work-items together update an array that is longer than they are many.
    fn grid_stride(&mut self, counter: Variable) -> (Counting, i64) {
        let (ty, length) = (self.value_type(), self.rng.i64(1..=3 * self.work_items()));
        let array =
            Array { base: self.reserve_output(ty, length), ty, length, rule: Rule::Private };
        let place = self.address(&array, counter.into());
        let work = vec![self.absorb(place.clone().load(ty)), self.store_to(place, ty)];
        let start = self.global_linear_id(counter.ty);
        let range =
            [start, Expr::int(counter.ty, length), self.volume(Query::GlobalSize, counter.ty)];
        (self.count_up(counter, range, work), 5 * self.work_items())
    }
}
