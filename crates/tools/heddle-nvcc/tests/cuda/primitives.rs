//! An object of the first release, which calls every primitive that its headers could.

use crate::toolkit::{Folder, source, succeed};

#[test]
fn every_primitive_of_the_first_release_still_works() {
    let folder = Folder::with(&[]);
    succeed(folder.nvcc("-o primitives").arg(source("stored/primitives.o")));
    let run = |arguments: &[&str]| succeed(folder.command("./primitives").args(arguments));
    assert_eq!(run(&[]), "printed\n128 threads, failed line 0\n");
    assert_eq!(run(&["trap"]), "cudaErrorLaunchFailure\n");
    assert!(run(&["assert"]).contains("cudaErrorAssert\n"));
}
