// A work-item reads through a `restrict` pointer on both sides of a barrier, and another writes
// the cell in between. Seen alone, no work-item writes it, so the first value looks current.
// global: 20
// local: 20
// expect: 7 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26
kernel void k(global const int *restrict in, global int *restrict out) {
  int l = get_local_id(0), before = out[0];
  barrier(CLK_GLOBAL_MEM_FENCE);
  if (l == 19) {
    out[0] = in[l];
    before = 0;
  }
  barrier(CLK_GLOBAL_MEM_FENCE);
  out[1 + l] = out[0] - before + l;
}
