// One lane passes by a barrier that is not taken, and still meets the rest of its sub-group.
// global: 8
// local: 8
// expect: 36 36 36 36 36 36 36 36
// options: -cl-std=CL3.0
kernel void k(global const int *in, global int *out) {
  int id = get_global_id(0);
  if (id < 1) {
    if (in[get_group_id(0)] == 0) barrier(CLK_GLOBAL_MEM_FENCE);
  }
  out[id] = sub_group_reduce_add(id + 1);
}
