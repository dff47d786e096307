use crate::{HEDDLE, Scratch, finish};

#[test]
fn cuda() {
    assert_eq!(Scratch::new().heddle("run warp_sum.cu").output(), "the sum is 549755289600\n");
}

#[test]
fn pyopencl() {
    let ran = Scratch::new().heddle("exec -- /usr/bin/python3 sum.py");
    assert_eq!(ran.output(), "Heddle: the sum is 549755289600\n");
}

#[test]
fn eight_mpi_ranks_share_a_cold_cache_and_keep_to_their_cores() {
    let scratch = Scratch::new();
    finish(&mut scratch.command("mpicc", "mpi_pi.c -lOpenCL -o mpi_pi")).output();
    let placement = "--allow-run-as-root --oversubscribe --bind-to hwthread:overload-allowed -n 8";
    let mut mpirun = scratch.command("mpirun", placement);
    mpirun.args(["--mca", "pml", "ob1", "--mca", "btl", "self,vader"]);
    let out = finish(mpirun.args([HEDDLE, "exec", "--", "./mpi_pi"])).output();
    assert_eq!(out, "pi is 3.1415926536, from 8 ranks with 8 threads\n");
    assert!(scratch.heddle("cache").output().contains(": 3 entries"));
}

#[test]
fn exec_passes_on_the_status_and_shows_the_loader_our_driver() {
    let scratch = Scratch::new();
    assert_eq!(scratch.heddle("exec -- false").code, Some(1));
    assert_eq!(scratch.heddle("exec -- no-such-program").code, Some(127));
    let info = finish(scratch.command(HEDDLE, "exec --").args([HEDDLE, "info"])).output();
    assert!(info.ends_with("OpenCL loader  sees Heddle\n"), "{info}");
}
