//! The atomics of OpenCL 1.x, which are relaxed, and those of C11.
//!
//! Scopes are ignored: the host's memory is coherent.

use crate::signature::{Element, Type};
use crate::writer::{Value, Writer};

const RELAXED: u32 = 0;
const SEQUENTIAL: u32 = 5;

/// `name` is what follows `atomic_` or `atom_`.
pub fn atomic(w: &mut Writer, name: &str, args: &[Value]) -> Option<Value> {
    let (object, operands) = args.split_first()?;
    let ty = object.ty.pointer.map(|_| object.ty.pointee())?;
    let atom = Atom { object, ty };
    let [zero, one] = [0, 1].map(|n| Value::constant(ty, n));
    let order = |position: usize| {
        operands.get(position).cloned().unwrap_or(Value::constant(Type::INT, SEQUENTIAL))
    };
    match (name.trim_end_matches("_explicit"), operands) {
        ("init", [value]) => Some(w.store(value, object)),
        ("inc", []) => atom.update(w, "add", &one, "monotonic"),
        ("dec", []) => atom.update(w, "sub", &one, "monotonic"),
        ("cmpxchg", [expected, new]) => {
            Some(atom.compare_exchange(w, expected, new, "monotonic").0)
        }
        ("load", _) => ordered(w, &order(0), |w, ordering| Some(atom.load(w, ordering))),
        ("store", [value, ..]) => atom.store(w, value, &order(1)),
        ("flag_clear", _) => atom.store(w, &zero, &order(0)),
        ("flag_test_and_set", _) => {
            let old = ordered(w, &order(0), |w, ordering| atom.update(w, "xchg", &one, ordering))?;
            Some(w.value(Type::BOOL, format_args!("icmp ne {old}, 0")))
        }
        ("exchange", [value, ..]) => {
            ordered(w, &order(1), |w, ordering| atom.update(w, "xchg", value, ordering))
        }
        ("compare_exchange_strong" | "compare_exchange_weak", [expected, new, ..]) => {
            atom.compare_exchange_in_place(w, expected, new, &order(2))
        }
        (name, [value, ..]) => match name.strip_prefix("fetch_") {
            Some(name) => {
                ordered(w, &order(1), |w, ordering| atom.update(w, name, value, ordering))
            }
            None => atom.update(w, name, value, "monotonic"),
        },
        _ => None,
    }
}

/// Makes the access relaxed if `order` says so, and else sequential, which on the host costs a
/// load or an update no more than the orders between. The test folds for a constant order.
fn ordered(
    w: &mut Writer,
    order: &Value,
    access: impl Fn(&mut Writer, &str) -> Option<Value>,
) -> Option<Value> {
    let relaxed = w.value(Type::BOOL, format_args!("icmp eq {order}, {RELAXED}"));
    w.line(format_args!("br {relaxed}, label %relaxed, label %sequential\nrelaxed:"));
    let weak = access(w, "monotonic")?;
    w.line("br label %done\nsequential:");
    let strong = access(w, "seq_cst")?;
    w.line("br label %done\ndone:");
    if weak.ty == Type::VOID {
        return Some(weak);
    }
    let (ty, weak, strong) = (weak.ty, weak.name, strong.name);
    Some(w.value(ty, format_args!("phi {ty} [{weak}, %relaxed], [{strong}, %sequential]")))
}

struct Atom<'a> {
    object: &'a Value,
    ty: Type,
}

impl Atom<'_> {
    fn load(&self, w: &mut Writer, ordering: &str) -> Value {
        let (Atom { object, ty }, align) = (self, self.ty.element_bytes());
        w.value(*ty, format_args!("load atomic {ty}, {object} {ordering}, align {align}"))
    }

    fn store(&self, w: &mut Writer, value: &Value, order: &Value) -> Option<Value> {
        let (object, align) = (self.object, self.ty.element_bytes());
        ordered(w, order, |w, ordering| {
            w.line(format_args!("store atomic {value}, {object} {ordering}, align {align}"));
            Some(Value::void())
        })
    }

    fn update(&self, w: &mut Writer, name: &str, value: &Value, ordering: &str) -> Option<Value> {
        let prefix = match (name, self.ty.element) {
            ("min" | "max", Element::Unsigned(_)) => "u",
            ("add" | "sub" | "min" | "max" | "and" | "or" | "xor" | "xchg", _) => "",
            _ => return None,
        };
        let object = self.object;
        Some(
            w.value(self.ty, format_args!("atomicrmw {prefix}{name} {object}, {value} {ordering}")),
        )
    }

    /// The old value, and whether its bits were the expected ones.
    fn compare_exchange(
        &self,
        w: &mut Writer,
        expected: &Value,
        new: &Value,
        ordering: &str,
    ) -> (Value, Value) {
        let (object, bits) = (self.object, Type::of(Element::Unsigned(self.ty.element.bits())));
        let [expected, new] = [expected, new].map(|value| w.cast("bitcast", value, bits));
        let exchange = format_args!("cmpxchg {object}, {expected}, {new} {ordering} {ordering}");
        let pair = w.value(bits, exchange).name;
        let old = w.value(bits, format_args!("extractvalue {{ {bits}, i1 }} {pair}, 0"));
        let same = w.value(Type::BOOL, format_args!("extractvalue {{ {bits}, i1 }} {pair}, 1"));
        (w.cast("bitcast", &old, self.ty), same)
    }

    /// C11's form, which on failure writes the old value to where the expected one was.
    fn compare_exchange_in_place(
        &self,
        w: &mut Writer,
        place: &Value,
        new: &Value,
        order: &Value,
    ) -> Option<Value> {
        let (expected, old) = (w.load(self.ty, place), w.variable(self.ty));
        let same = ordered(w, order, |w, ordering| {
            let (found, same) = self.compare_exchange(w, &expected, new, ordering);
            w.store(&found, &old);
            Some(same)
        })?;
        w.line(format_args!("br {same}, label %end, label %failed\nfailed:"));
        let found = w.load(self.ty, &old);
        w.store(&found, place);
        w.line("br label %end\nend:");
        Some(same)
    }
}
