// Eight neighbouring words are spread over the lanes, and then interleaved into private arrays.
// global: 8 8
// local: 8 8
// outputs: 64
kernel void k(global const int *restrict in, global int *restrict out) {
  int words[8], id = get_local_id(1) * 8 + get_local_id(0);
  __builtin_memcpy(words, in, sizeof words);
  if ((int)get_local_id(0) + in[0] <= 0) return;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[id] = *(int *)(get_local_id(1) < 7 ? (char *)words : (char *)&words[id & 7]);
}
