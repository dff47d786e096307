// In a scan, `l - step` is widened without its sign. For the work-items that skip the load it is
// near 2^32, so they must not give the base of a vector load.
// global: 64
// local: 32
// expect: 11 59 144 165 223 318 349 417 421 462 540 554 605 693 717 778 876 910 981 988 1032 1113
// expect: 1130 1184 1275 1302 1366 1366 1403 1477 1487 1534 84 104 161 255 285 352 355 395 472 485
// expect: 535 622 645 705 802 835 905 911 954 1034 1050 1103 1193 1219 1282 1382 1418 1491 1500
// expect: 1546 1629 1648
kernel void k(global const int *in, global int *out) {
  local int sums[32];
  uint l = get_local_id(0);
  sums[l] = in[get_global_id(0)];
  for (uint step = 1; step < get_local_size(0); step *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    int earlier = l >= step ? sums[l - step] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    sums[l] += earlier;
  }
  out[get_global_id(0)] = sums[l];
}
