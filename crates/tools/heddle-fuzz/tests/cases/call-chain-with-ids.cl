// Functions that are not inlined ask for ids at different depths: `outer` for a group id, `inner`
// for a local id, and `middle` and `plain` for none of their own.
// global: 10 4
// local: 5 2
// expect: 2670 2305 146230 442 68470 183430 20870 94870 1430 35470 6085 4232 2602 156672 577 76672
// expect: 195072 24832 103272 2152 39630 6562 6150 2917 167470 730 84230 1 29150 112030 2232 45152
// expect: 7057 8432 3250 179632 901 92152 10 33832
__attribute__((noinline)) int plain(int v) { return v * v + 1; }
__attribute__((noinline)) int inner(int v) { return plain(v) * 10 + get_local_id(1); }
__attribute__((noinline)) int middle(int v) { return inner(v) + inner(v + 1); }
__attribute__((noinline)) int outer(int v) { return middle(v) + 1000 * get_group_id(0); }

kernel void k(global const int *in, global int *out) {
  int g = get_global_id(1) * 10 + get_global_id(0);
  out[g] = in[g] % 3 ? outer(in[g]) : plain(in[g]);
}
