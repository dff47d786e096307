//! Chooses the version of a kernel for each launch, and compiles those that are missing.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use heddle_compiler::{Code, Facts, ImageFacts, Plan, Recipe, Tier};
use heddle_ir::abi::{Grid, SMALL_OBJECT_BYTES};

use crate::earning::Earning;
use crate::version::{KernelVersion, KernelVersions};
use crate::{Error, Kernel, large_objects, lock, process, tuner};

/// A kernel with this many versions makes do with a generic one for further facts...
const FREE_VERSIONS: usize = 4;
/// ...until that has run for about as long as another version would take to compile.
const EARNS_A_VERSION_NS: u64 = 100_000_000;

/// After this many sets of image kinds, a kernel calls the host to sample others, until that has
/// earned a version in the same way...
const FREE_IMAGE_FACTS: usize = 8;
/// ...or a single launch would take about as long as making quick code.
const LONG_GENERAL_LAUNCH_NS: u64 = 20_000_000;
const GENERAL_NS_PER_WEIGHT: f32 = 4.0;

impl Kernel {
    /// Decides how to run a launch, and compiles the version for it if there is none.
    pub(crate) fn prepare(
        &self,
        grid: &Grid,
        arguments: &[u8],
        dynamic_local_size: u64,
    ) -> Result<(Plan, Arc<KernelVersion>), Error> {
        let small_objects =
            self.reaches_only_small_objects(arguments) && dynamic_local_size < SMALL_OBJECT_BYTES;
        let info = self.info();
        let images =
            self.images_to_know(arguments, grid.global_size.iter().product::<u64>() as f32);
        let plan = |generic| {
            let plan = info.plan(grid, small_objects, generic);
            Plan { facts: Facts { images, ..plan.facts }, ..plan }
        };
        let exact = plan(false).for_arguments(&info.traits, arguments);
        if let Some(version) = self.find(exact.facts) {
            return Ok((exact, version));
        }
        let has_images = |version: &&Arc<KernelVersion>| version.facts.images == images;
        if lock(&self.versions().loaded).iter().filter(has_images).count() >= FREE_VERSIONS {
            let generic = plan(true);
            let version = self.version(generic.facts)?;
            if version.spent_ns.load(Relaxed) < EARNS_A_VERSION_NS {
                return Ok((generic, version));
            }
            version.spent_ns.store(0, Relaxed);
        }
        Ok((exact, self.version(exact.facts)?))
    }

    /// What the version for a launch of this many work-items should know of its images: all that
    /// can be told, or nothing if the kernel has met many kinds and another would not repay.
    pub(crate) fn images_to_know(&self, arguments: &[u8], items: f32) -> ImageFacts {
        let (images, nothing) = (self.image_facts(arguments), ImageFacts::default());
        if images == nothing {
            return nothing;
        }
        let loaded = lock(&self.versions().loaded);
        let known = || loaded.iter().map(|version| &version.facts.images);
        if known().any(|facts| *facts == images)
            || known().collect::<HashSet<_>>().len() < FREE_IMAGE_FACTS
        {
            return images;
        }
        let general = || loaded.iter().filter(|version| version.facts.images == nothing);
        let guess_ns = (items * self.info().traits.weight as f32 * GENERAL_NS_PER_WEIGHT) as u64;
        let next_ns = general().find_map(|version| version.predict_ns(items)).unwrap_or(guess_ns);
        let spent_ns: u64 = general().map(|version| version.spent_ns.load(Relaxed)).sum();
        if next_ns < LONG_GENERAL_LAUNCH_NS && spent_ns < EARNS_A_VERSION_NS {
            return nothing;
        }
        general().for_each(|version| version.spent_ns.store(0, Relaxed));
        images
    }

    /// Whether these arguments can reach none of the large objects that exist now.
    pub(crate) fn reaches_only_small_objects(&self, arguments: &[u8]) -> bool {
        if !large_objects::exist() {
            return true;
        }
        // Any eight bytes may be an address, as in a packed struct.
        let given = arguments.array_windows().map(|&bytes| usize::from_ne_bytes(bytes));
        let variables = self.program.0.addresses.iter().map(|address| address.addr());
        !self.info().traits.finds_pointers && !large_objects::are_near(given.chain(variables))
    }

    fn versions(&self) -> &KernelVersions {
        &self.program.0.versions[self.index]
    }

    fn find(&self, facts: Facts) -> Option<Arc<KernelVersion>> {
        let loaded = lock(&self.versions().loaded);
        loaded.iter().find(|version| version.facts == facts).cloned()
    }

    pub(crate) fn version(&self, facts: Facts) -> Result<Arc<KernelVersion>, Error> {
        match self.find(facts) {
            Some(version) => Ok(version),
            None => process::while_compiling(|| self.compile(facts)),
        }
    }

    /// Waits for tuned code if the quick code has already run for as long as tuning takes. The wait
    /// then at most doubles the time spent, and leaves the cores to the compiler.
    pub(crate) fn await_tuning_if_repaid(&self, version: &Arc<KernelVersion>) {
        if version.earning().is_some_and(|earning| earning.share_repaid() >= 1.0) {
            process::while_compiling(|| tuner::hurry(self, version));
        }
    }

    fn compile(&self, facts: Facts) -> Result<Arc<KernelVersion>, Error> {
        let _no_fork = process::delay_fork();
        let _alone = lock(&self.versions().compiling);
        if let Some(version) = self.find(facts) {
            return Ok(version);
        }
        let program = &*self.program.0;
        let (code, first_tier, earning) =
            first_code(&Recipe::new(&program.compiled, self.index, facts)?)?;
        let version =
            Arc::new(KernelVersion::new(program.load(&code)?, first_tier, earning, facts));
        lock(&self.versions().loaded).push(version.clone());
        Ok(version)
    }

    /// Has the tuned code made, unless that has been asked for.
    pub(crate) fn tune(&self, version: &Arc<KernelVersion>) {
        if version.earning().is_some_and(Earning::claim) {
            tuner::request(self, version);
        }
    }
}

fn first_code(recipe: &Recipe) -> Result<(Code, Tier, Option<Earning>), Error> {
    if let Some(tier) = recipe.only_tier()? {
        return Ok((recipe.make(tier)?, tier, None));
    }
    if let Some(tuned) = recipe.find(Tier::Tuned) {
        return Ok((tuned, Tier::Tuned, None));
    }
    let quick = recipe.make(Tier::Quick)?;
    let earning = Earning::new(recipe.account(), quick.time_to_tune_ns());
    Ok((quick, Tier::Quick, Some(earning)))
}

#[test]
fn a_large_object_only_counts_for_launches_that_may_reach_it() {
    use heddle_compiler::{Options, Program, Source, Stage};

    let text = b"kernel void direct(global int *p) { p[get_global_id(0)] = 1; }
        kernel void loads(global ulong *p) { **(global int *global *)p = 1; }
        kernel void computes(ulong n) { *(global int *)(n ^ 1) = 1; }
        kernel void names(global int *p) { *(*p ? p : (global int *)0x400000000000) = 1; }";
    let options = Options::parse("", Stage::Build).unwrap();
    let compiled = heddle_compiler::compile(&Source { name: "k.cl", text, headers: &[] }, &options);
    let program =
        crate::LoadedProgram::new(Program::build(compiled.unwrap().unit).unwrap()).unwrap();
    let is_fast = |name, memory: &crate::Memory| {
        let arguments = memory.as_ptr().addr().to_ne_bytes();
        program.kernel_named(name).unwrap().reaches_only_small_objects(&arguments)
    };
    let (_alone, names) =
        (lock(&large_objects::ONE_TEST), ["direct", "loads", "computes", "names"]);
    let small = crate::Memory::new(64).unwrap();
    assert_eq!(names.map(|name| is_fast(name, &small)), [true; 4]);
    let large = crate::Memory::new(SMALL_OBJECT_BYTES as usize).unwrap();
    assert_eq!(names.map(|name| is_fast(name, &small)), [true, false, false, false]);
    assert_eq!(names.map(|name| is_fast(name, &large)), [false; 4]);
}

#[test]
fn many_formats_share_a_version_unless_a_launch_is_long() {
    use heddle_compiler::{Options, Program, Source, Stage};
    use heddle_ir::image::{Descriptor, Format, Sampler};

    let text = b"kernel void k(write_only image1d_t to) {
        write_imagef(to, (int)get_global_id(0), (float4)(1)); }";
    let options = Options::parse("", Stage::Build).unwrap();
    let compiled = heddle_compiler::compile(&Source { name: "k.cl", text, headers: &[] }, &options);
    let program = crate::LoadedProgram::new(Program::build(compiled.unwrap().unit).unwrap());
    let kernel = program.unwrap().kernel(0);
    let knows_kind = |format: Format, items: u64| {
        let image =
            crate::Image::new(Descriptor::new(format, Sampler::default(), 0, [2; 3], [0; 2]));
        let size = [items, 1, 1];
        let grid =
            Grid { dimensions: 1, global_size: size, local_size: [1; 3], global_offset: [0; 3] };
        let (plan, _) = kernel.prepare(&grid, &image.handle().to_ne_bytes(), 0).unwrap();
        plan.facts.images != ImageFacts::default()
    };
    let _alone = lock(&large_objects::ONE_TEST);
    let formats: Vec<Format> = Format::all().collect();
    let known = formats.iter().filter(|&&format| knows_kind(format, 64)).count();
    assert_eq!(
        [known, lock(&kernel.versions().loaded).len()],
        [FREE_IMAGE_FACTS, FREE_IMAGE_FACTS + 1]
    );
    assert!(knows_kind(formats[0], 64) && !knows_kind(formats[100], 64));
    assert!(knows_kind(formats[100], 1 << 24));
}
