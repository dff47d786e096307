// Each sub-group goes round a loop with sub-group barriers a different number of times, zero
// included.
// global: 112
// local: 56
// options: -cl-std=CL3.0
// expect: 122 206 196 85 176 166 55 146 4079 4909 4628 4291 5065 4784 4026 4581 4384 3278 3903
// expect: 3633 4070 3901 3631 4472 523 364 508 363 232 404 273 546 516 385 557 426 295 467 336 609
// expect: 61 24 88 51 14 78 41 4 68 31 95 58 21 85 48 11 565 420 275 440 309 582 552 421 85 48 11
// expect: 75 38 1 65 28 92 55 18 82 45 8 72 35 1806 1862 1413 1946 1626 1205 1707 1314 921 1437
// expect: 1044 1459 1571 1178 1795 1503 87 164 154 43 134 124 215 205 94 185 175 64 155 145 236
// expect: 226
__attribute__((intel_reqd_sub_group_size(16)))
kernel void k(global const int *in, global int *out) {
  local int cells[56];
  int l = get_local_id(0), lane = get_sub_group_local_id(), n = get_sub_group_size();
  local int *row = cells + l - lane;
  int v = in[get_global_id(0)];
  for (int trip = 0; trip < (2 * get_sub_group_id() + get_group_id(0)) % 5; trip++) {
    row[lane] = v;
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    v = 2 * v + row[(lane + trip + 1) % n];
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  cells[l] = v;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = cells[55 - l];
}
