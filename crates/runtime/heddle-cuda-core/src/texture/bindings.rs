//! Hands a launch the textures that its references stood for when it was made.
//!
//! A kernel reads a reference's handle from a variable of its module, the reference's *slot*. All
//! launches share the slots, so one that needs other handles in them waits for the earlier ones.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex};

use heddle_runtime::{Event, LoadedProgram, Status, Work, lock};

use super::image::Texture;
use super::objects::Handle;
use crate::address::Address;
use crate::error::Result;
use crate::turn::Turn;

type Contents = BTreeMap<Address, Arc<Texture>>;

/// The slots of one module.
pub(crate) struct Slots {
    program: LoadedProgram,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// What the slots hold once `change` has ended.
    contents: Arc<Contents>,
    change: Option<Event>,
    /// All work that may still use the slots, oldest first.
    users: VecDeque<Event>,
}

impl Slots {
    pub fn of(program: LoadedProgram) -> Slots {
        Slots { program, state: Mutex::default() }
    }
}

#[derive(Clone)]
pub struct TextureBindings {
    slots: Arc<Slots>,
    contents: Arc<Contents>,
}

impl TextureBindings {
    /// Gives none if the module has no slot of these names.
    pub(crate) fn new<'a>(
        slots: &Arc<Slots>,
        textures: impl IntoIterator<Item = (&'a str, Arc<Texture>)>,
    ) -> Option<TextureBindings> {
        let place = |(name, texture)| {
            let (start, size) = slots.program.variable(name)?;
            (size == size_of::<Handle>() as u64).then_some((start as Address, texture))
        };
        let contents = Arc::new(Contents::from_iter(textures.into_iter().filter_map(place)));
        (!contents.is_empty()).then(|| TextureBindings { slots: Arc::clone(slots), contents })
    }

    /// Submits a launch behind any write to the slots. If no earlier launch uses them they are
    /// written before `launch` is called, so that the kernel is specialized for the right images.
    pub(crate) fn submit(
        &self,
        turn: Turn,
        launch: impl FnOnce() -> Result<Work>,
    ) -> Result<Event> {
        let mut state = lock(&self.slots.state);
        while state.users.pop_front_if(|user| user.status() >= Status::Complete).is_some() {}
        let turn = if self.are_in(&state.contents) { turn } else { self.install(turn, &mut state) };
        let end = turn.after(state.change.clone()).submit(launch()?.keeping(self.clone()));
        state.users.push_back(end.clone());
        Ok(end)
    }

    fn are_in(&self, held: &Contents) -> bool {
        let holds = |(slot, texture)| held.get(slot).is_some_and(|it| Arc::ptr_eq(it, texture));
        self.contents.iter().all(holds)
    }

    fn install(&self, turn: Turn, state: &mut State) -> Turn {
        (state.contents, state.change) = (Arc::clone(&self.contents), None);
        if state.users.is_empty() {
            self.write();
            return turn;
        }
        let (queue, bindings) = (turn.after(state.users.drain(..)).into_queue(), self.clone());
        let write = Work::host(move || {
            bindings.write();
            Ok(())
        });
        state.change = Some(queue.submit(write, &[]));
        state.users.extend(state.change.clone());
        Turn::next_in(&queue)
    }

    #[expect(unsafe_code)]
    fn write(&self) {
        for (&slot, texture) in self.contents.iter() {
            // SAFETY: the slot is a variable of this size in the program that `slots` keeps, and
            // no launch that reads it is running.
            unsafe { (slot as *mut Handle).write_volatile(texture.handle()) };
        }
    }
}
