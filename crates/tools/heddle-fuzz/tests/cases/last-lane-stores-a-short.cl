// The last vector of a group of 65 has one lane, whose truncated value must stay two bytes wide.
// global: 65
// local: 65
// expect: 3145739 1376341 6225978 4456479 2686980 917582 5767219 3997720 2228322 458823 5308460
// expect: 3538961 1769563 64 4849701 3080202 1310804 6160441 4390942 2621443 852045 5701682
// expect: 3932183 2162785 393286 5242923 3473424 1704026 6553663 4784164 3014665 1245267 458808
kernel void k(global const int *in, global int *out) {
  global ushort *halves = (global ushort *)out;
  if (get_local_id(0) == 0) halves[65] = 7;
  barrier(CLK_GLOBAL_MEM_FENCE);
  halves[get_local_id(0)] = in[get_global_id(0)];
}
