//! A launch of a kernel, checked against a GPU's limits.

use std::sync::Arc;

use heddle_runtime::{Event, Fate, Work, catch_crashes};
use smallvec::SmallVec;

use crate::device::{MAX_BLOCK, MAX_GRID, MAX_THREADS, SHARED, multiprocessors};
use crate::error::{Error, Result, require};
use crate::function::Function;
use crate::hints::Hints;
use crate::texture::TextureBindings;
use crate::turn::Turn;

/// The most bytes of arguments.
const MAX_ARGUMENTS: usize = 32764;

/// Each argument at the offset of its parameter.
pub type ArgumentBytes = SmallVec<[u8; 96]>;

#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Shape {
    pub grid: [u32; 3],
    pub block: [u32; 3],
    /// The bytes of dynamic shared memory.
    pub shared: u64,
}

#[derive(Clone)]
pub struct Launch {
    function: Arc<Function>,
    shape: Shape,
    arguments: ArgumentBytes,
    /// What the references of the kernel's module stand for.
    bindings: Option<Box<TextureBindings>>,
    cooperative: bool,
    pub hints: Hints,
}

fn volume(sizes: [u32; 3]) -> u64 {
    sizes.into_iter().map(u64::from).product()
}

impl Shape {
    fn check(&self, function: &Function) -> Result {
        let fits = |sizes: [u32; 3], most: [u64; 3]| {
            sizes.into_iter().zip(most).all(|(size, most)| (1..=most).contains(&size.into()))
        };
        let is_possible = fits(self.grid, MAX_GRID) && fits(self.block, MAX_BLOCK);
        Error::INVALID_CONFIGURATION.unless(is_possible && volume(self.block) <= MAX_THREADS)?;
        require(volume(self.block) <= function.max_threads())?;
        let required = function.kernel.info().metadata.required_size;
        require(required.is_none_or(|sizes| sizes == self.block.map(u64::from)))?;
        require(self.shared <= function.dynamic_shared_limit())
    }
}

impl Launch {
    /// # Safety
    /// The kernel must be sound with these arguments, each time that the launch is run.
    #[expect(unsafe_code)]
    pub unsafe fn new(
        function: Arc<Function>,
        shape: Shape,
        arguments: ArgumentBytes,
        bindings: Option<TextureBindings>,
    ) -> Result<Launch> {
        shape.check(&function)?;
        require(arguments.len() == function.argument_bytes())?;
        // NVIDIA's compiler would have refused these.
        let limits = [
            ("static shared memory", function.static_shared, SHARED),
            ("parameters", arguments.len() as u64, MAX_ARGUMENTS as u64),
        ];
        if let Some((what, bytes, most)) = limits.into_iter().find(|(_, bytes, most)| bytes > most)
        {
            let name = function.name().to_string_lossy();
            let cause = format!("{name} has {bytes} bytes of {what}, and at most {most} fit");
            return Err(Error::LAUNCH_OUT_OF_RESOURCES.because(cause));
        }
        Ok(Launch {
            function,
            shape,
            arguments,
            bindings: bindings.map(Box::new),
            cooperative: false,
            hints: Hints::default(),
        })
    }

    pub fn function(&self) -> &Arc<Function> {
        &self.function
    }

    pub fn shape(&self) -> Shape {
        self.shape
    }

    pub fn arguments(&self) -> &[u8] {
        &self.arguments
    }

    pub fn is_cooperative(&self) -> bool {
        self.cooperative
    }

    pub fn set_cooperative(&mut self, cooperative: bool) -> Result {
        if cooperative {
            let each = self.function.occupancy(volume(self.shape.block), self.shape.shared);
            let fits = volume(self.shape.grid) <= multiprocessors() * each;
            Error::COOPERATIVE_LAUNCH_TOO_LARGE.unless(fits)?;
        }
        self.cooperative = cooperative;
        Ok(())
    }

    /// Takes over all but the kernel, the shape and the arguments.
    pub fn keep_attributes_of(&mut self, other: &Launch) -> Result {
        self.hints = other.hints;
        self.set_cooperative(other.cooperative)
    }

    pub(crate) fn submit(&self, turn: Turn, fate: Fate) -> Result<Event> {
        match &self.bindings {
            Some(bindings) => bindings.submit(turn, || self.work(fate)),
            None => Ok(turn.submit(self.work(fate)?)),
        }
    }

    #[expect(unsafe_code)]
    fn work(&self, fate: Fate) -> Result<Work> {
        catch_crashes();
        let kernel = &self.function.kernel;
        let mut arguments = kernel.arguments();
        for (index, param) in self.function.params().iter().enumerate() {
            arguments.set(index, &self.arguments[param.offset as usize..][..param.size as usize]);
        }
        let (grid, block) = (self.shape.grid.map(u64::from), self.shape.block.map(u64::from));
        let launch = heddle_runtime::Launch {
            local_size: Some(block),
            dynamic_local_size: self.shape.shared,
            cooperative: self.cooperative,
            fate: Some(fate),
            ..heddle_runtime::Launch::over(&[0, 1, 2].map(|d| grid[d] * block[d]))
        };
        // SAFETY: whoever made this launch vouched for it.
        let work = unsafe { kernel.launch(launch, &arguments) };
        work.map_err(|error| Error::LAUNCH_OUT_OF_RESOURCES.because(error))
    }
}
