// The clamp changes no index that is used, but the row starts with idle lanes, whose indices wrap.
// global: 32
// local: 32
// expect: 0 11 48 85 21 58 95 31 68 4 41 78 14 51 88 24
// expect: 61 98 34 71 7 44 44 44 44 44 44 44 44 44 44 44
// expect: 0 0 11 48 85 21 58 95 31 68 4 41 78 14 51 88
// expect: 24 61 98 34 71 7 44 81 17 54 91 27 64 0 37 74
kernel void k(global const int *in, global int *out) {
  uint id = get_local_id(0);
  if (id >= 1) out[id] = in[min(id - 1, 20u)];
  if (id >= 2) out[32 + id] = in[min((uchar)(id - 2), (uchar)100)];
}
