// `i += get_global_size(0)` promises nothing about overflow. One such index crosses 2^31 between
// neighbouring work-items; another is an ordinary grid-stride loop.
// global: 24
// local: 24
// expect: 2244 2244 2244 2244 2244 2244 2244 2244 2244 2244 2244 2244 2244 2244 2244 2244 1803
// expect: 1803 1803 1803 1803 1803 1803 1803 12 49 86 22 59 96 32 69 5 42 79 15 52 89 25 62 99 35
// expect: 72 8 45 82 18 55 92 28 65 1 38 75 11 48 85 21 58 95 31 68 4 41 78 14 51 88 24 61 98 34
// expect: 71 7
kernel void k(global const int *in, global int *out) {
  int g = get_global_id(0), i = g + 0x7fffffd8, sum = 0;
  for (int trip = 0; trip < in[0] - 7; trip++, i += get_global_size(0)) {
    long wide = i;
    sum = sum * 3 + in[(wide >> 28) + 8] + (wide < 0);
  }
  out[g] = sum;
  for (int j = g; j < in[0] + 39; j += get_global_size(0)) out[24 + j] = in[j] + 1;
}
