// All cases as one program, which compiles far sooner than one for each. It runs the cases that its
// arguments name, or lists them.
#include "arrays.cu"
#include "atomic_builtins.cu"
#include "atomics_all_kinds.cu"
#include "barrier_loop_break_continue.cu"
#include "constant_and_device_symbols.cu"
#include "cooperative_tiles.cu"
#include "device_api.cu"
#include "device_printf.cu"
#include "dpx.cu"
#include "driver_api.cu"
#include "dynamic_shared_memory.cu"
#include "early_return_before_barrier.cu"
#include "gpu_arithmetic.cu"
#include "graphs_by_capture.cu"
#include "graphs_by_hand.cu"
#include "groups.cu"
#include "indirect_calls_and_recursion.cu"
#include "inline_ptx.cu"
#include "kernel_faults.cu"
#include "language.cu"
#include "large_objects.cu"
#include "launch_errors.cu"
#include "math.cu"
#include "memory_api.cu"
#include "missing_barriers.cu"
#include "narrow_floats.cu"
#include "partial_last_warp.cu"
#include "progress.cu"
#include "ptx_floats.cu"
#include "ptx_integers.cu"
#include "ptx_memory.cu"
#include "runtime_rules.cu"
#include "shuffle_in_one_warp_branch.cu"
#include "small_floats.cu"
#include "small_headers.cu"
#include "spin_lock_in_warp.cu"
#include "split_barriers.cu"
#include "standard_library.cu"
#include "stream_api.cu"
#include "streams_and_events.cu"
#include "strided_views.cu"
#include "subwarp_masks_and_width.cu"
#include "surfaces.cu"
#include "synchronization.cu"
#include "texture_references.cu"
#include "textures.cu"
#include "waits_in_a_block.cu"
#include "warp_loop_uneven_trips.cu"
#include "warp_votes_and_match.cu"
#include "whole_accesses.cu"

int main(int count, char **arguments) {
  if (count == 1)
    for (Case *one = Case::all; one; one = one->next) puts(one->name);
  for (int index = 1; index < count; index++) {
    Case *one = Case::all;
    while (one && strcmp(arguments[index], one->name)) one = one->next;
    if (!one) return 2;
    printf("-- %s\n", one->name);
    fflush(stdout);
    one->run();
  }
  return Case::failures != 0;
}
