// Sub-groups of one group pass one, three or no sub-group barriers, and then meet at a group
// barrier. The last sub-group is smaller.
// global: 112
// local: 56
// options: -cl-std=CL3.0
// expect: 96 116 143 69 96 123 49 76 33 97 60 23 87 50 13 77 40 3 67 30 94 57 20 84 -8 -520 100
// expect: -412 -398 -102 -290 6 20 -492 128 -384 -370 -74 -262 34 72 85 112 139 65 92 119 45 72 99
// expect: 126 153 79 106 133 59 -306 -10 4 -508 112 -400 -386 -90 120 133 59 86 113 39 66 93 120
// expect: 147 73 100 127 53 80 107 99 62 25 89 52 15 79 42 5 69 32 96 59 22 86 49 -474 -178 -366
// expect: -70 -258 38 52 -460 -446 -150 -338 -42 -230 66 80 -432
__attribute__((intel_reqd_sub_group_size(16)))
kernel void k(global const int *in, global int *out) {
  local int cells[56];
  int l = get_local_id(0), lane = get_sub_group_local_id(), n = get_sub_group_size();
  local int *row = cells + l - lane;
  int v = in[get_global_id(0)];
  switch ((get_sub_group_id() + get_group_id(0)) % 3) {
  case 0:
    row[lane] = v;
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    v += row[(lane + 1) % n];
    break;
  case 1:
    row[lane] = 2 * v;
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    v = row[n - 1 - lane];
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    row[lane] = v;
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    v -= 3 * row[lane ^ 1];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  cells[l] = v;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = cells[55 - l];
}
