// A divergent loop is the first thing in a loop with barriers. If the two are merged into one, the
// inner counter looks uniform.
// global: 24
// local: 24
// expect: 5709 9408 13207 6709 10408 4107 7709 11408 5107 8709 12408 6107 9709 13408 7107 10709
// expect: 4308 8107 11709 5308 9107 4709 8408 12207
kernel void k(global const int *in, global int *out) {
  local int ring[24];
  int l = get_local_id(0), v = in[l], steps = 0, round = 0;
  do {
    do {
      v += ++steps;
    } while ((steps + l) % 3 != 0);
    ring[l] = v;
    barrier(CLK_LOCAL_MEM_FENCE);
    v = ring[(l + 1) % 24];
    barrier(CLK_LOCAL_MEM_FENCE);
  } while (++round < in[0] - 8);
  out[l] = v * 100 + steps;
}
