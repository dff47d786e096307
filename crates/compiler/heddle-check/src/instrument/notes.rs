//! Takes the [`Note`]s out of a function, and remembers what they said.

use std::sync::Arc;

use heddle_ir::image::ImageOp;
use heddle_ir::{Flags, Function, Language, Note, Op, SecondaryMap, Type, Value};

use crate::sites::{ImageSite, Values};

#[derive(Clone)]
pub struct Noted {
    pub note: Note,
    pub size: Value,
    /// What is left of the access: itself, its parts, or nothing.
    pub accesses: Vec<Value>,
}

#[derive(Default)]
pub struct Notes {
    noted: SecondaryMap<Value, Option<Noted>>,
    /// For each address, the note that it was computed from.
    sources: SecondaryMap<Value, Option<Value>>,
    /// For an operation on an image, the latest note before it in its block. In OpenCL that ends
    /// in the mangled name of the function that the source calls.
    announcements: SecondaryMap<Value, Option<Arc<str>>>,
}

impl Notes {
    /// Each note becomes an offset of zero.
    pub fn take(function: &mut Function) -> Notes {
        let mut notes = Notes::default();
        for &block in function.graph().order() {
            let mut latest = None;
            for &value in &function[block].insts {
                match &function[value].op {
                    Op::CallHost(name) if Note::named(name).is_some() => latest = Some(name),
                    Op::Image(_) => notes.announcements[value] = latest.cloned(),
                    _ => {}
                }
            }
        }
        for value in function.insts() {
            if let Some(note) = Note::of(&function[value].op) {
                let zero = function.constant(Type::I64, 0);
                let inst = &mut function[value];
                let size = std::mem::replace(&mut inst.args[1], zero);
                (inst.op, inst.flags) = (Op::Offset(1), Flags::empty());
                notes.noted[value] = Some(Noted { note, size, accesses: Vec::new() });
                notes.sources[value] = Some(value);
                continue;
            }
            let inst = &function[value];
            let address = match inst.op {
                Op::Offset(_) => {
                    notes.sources[value] = notes.sources[inst.args[0]];
                    continue;
                }
                Op::Load(_) => inst.args[0],
                Op::MemCopy => inst.args[1],
                _ => continue,
            };
            if let Some(noted) = notes.sources[address].and_then(|at| notes.noted[at].as_mut()) {
                noted.accesses.push(value);
            }
        }
        notes
    }

    /// What the value said, if it was the note of a read.
    pub fn read_at(&self, value: Value) -> Option<&Noted> {
        let is_read = |noted: &&Noted| !matches!(noted.note, Note::Write | Note::WholeWrite);
        self.noted[value].as_ref().filter(is_read)
    }

    pub fn image_site(&self, value: Value, op: ImageOp, language: Language) -> ImageSite {
        let name = self.announcements[value].as_deref().and_then(|name| name.split_once("_image"));
        let rest = name.map(|(_, rest)| rest);
        let values = rest.map(|rest| match rest.as_bytes() {
            [b'i', ..] => Values::Signed,
            [b'u', ..] => Values::Unsigned,
            _ => Values::Floats,
        });
        // CUDA's surfaces are plain memory, so all that it reads in this way are textures.
        let is_read_only = rest.map_or(language == Language::Cuda, |rest| rest.contains("_ro"));
        ImageSite { op, values, is_read_only: is_read_only && matches!(op, ImageOp::Read { .. }) }
    }

    /// The address as it was before its note.
    pub fn noted_address(&self, function: &Function, address: Value) -> Value {
        if self.noted[address].is_some() { function[address].args[0] } else { address }
    }

    /// Whether an access at this address only moves bytes, some of which may be unset.
    pub fn may_be_unset(&self, address: Value) -> bool {
        let noted = self.sources[address].and_then(|at| self.noted[at].as_ref());
        noted.is_some_and(|noted| !matches!(noted.note, Note::Read | Note::Write))
    }
}
