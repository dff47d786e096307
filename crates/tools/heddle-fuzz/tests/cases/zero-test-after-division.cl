// A divisor is tested for zero after it has been used, and another is the constant zero. Those
// quotients are unspecified, but the test must stay and so must the rest of the kernel.
// global: 32
// local: 16
// expect: 333 -1 1000 1000 500 333 333 -1 -1 1000 500 500 333 -1 -1 1000 500 500 333 333 -1 1000
// expect: 1000 500 333 333 -1 -1 1000 500 500 333 7 7 7 7 7 7 7 7 7 7 7 7 7 7 7 7 7 7 7 7 7 7 7 7
// expect: 7 7 7 7 7 7 7 7
kernel void k(global const int *in, global int *out) {
  int g = get_global_id(0), d = in[g] % 4, zero = 0;
  out[g] = 1000 / d;
  if (d == 0) out[g] = -1;
  volatile int unspecified = g / zero + INT_MIN / (d - d - 1);
  out[32 + g] = 7;
}
