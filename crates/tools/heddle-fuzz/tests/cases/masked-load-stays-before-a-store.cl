// The load is under a mask, and a choice on the same mask comes after a store to its place.
// global: 32
// local: 32
// arguments: 4 28
// expect: 1 1 1 1 58 95 31 68 4 41 78 14 51 88 24 61
// expect: 98 34 71 7 44 81 17 54 91 27 64 0 37 74 10 47
kernel void k(global const int *in, global int *out, uint few, uint flag) {
  size_t id = get_global_id(0);
  out[id] = in[id];
  barrier(CLK_GLOBAL_MEM_FENCE);
  int kept = (uint)get_local_id(0) < few ? 1 : out[id];
  if (flag >= 1) out[id] = 0;
  out[id] = kept;
}
