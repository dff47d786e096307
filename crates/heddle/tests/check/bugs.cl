#define G get_global_id(0)
#define L get_local_id(0)

kernel void past_the_end(global int *a) {
  a[G + 1] = 1; // finds: out-of-range
}

kernel void small_arrays(global int *a, local int *given) {
  local int tile[64];
  int own[4] = {1, 2, 3, 4};
  tile[L] = given[L] = own[a[G] + L % 5]; // finds: out-of-range
  barrier(CLK_LOCAL_MEM_FENCE);
  a[G] = tile[L + 1]; // finds: out-of-range
  a[G] += given[(int)L - 1]; // finds: out-of-range
  if (G == 9) a[G << 32] = 1; // finds: out-of-range
}

kernel void freed(global int *a, global int *gone) {
  a[G] = gone[G]; // finds: use-after-free
}

kernel void missing_barrier(global int *a) {
  local int tile[64];
  tile[L] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  tile[L] = G; // finds: data-race
  a[G] = tile[63 - L]; // finds: data-race
}

kernel void barrier_does_not_span_groups(global int *a) {
  a[G] = G; // finds: data-race
  barrier(CLK_GLOBAL_MEM_FENCE);
  if (G == 64) a[G] = a[0]; // finds: data-race
}

kernel void sub_group_barrier_does_not_span_them(global int *a, local int *tile) {
  tile[L] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  tile[L] = G; // finds: data-race
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  a[G] = tile[L ^ 1];
  a[G] += tile[L ^ 32]; // finds: data-race
}

kernel void never_cleared(global int *a) {
  local int half_filled[64], count;
  if (L < 32) half_filled[L] = 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  a[G] = half_filled[L]; // finds: uninitialized-read
  atomic_inc(&count); // finds: uninitialized-read
}

kernel void barrier_for_some(global int *a) {
  if (L < 10) barrier(CLK_LOCAL_MEM_FENCE); // finds: divergent-barrier
  a[G] = 1;
}

kernel void sub_group_operation_for_some(global int *a) {
  if (L % 2) a[G] = sub_group_reduce_add((int)G); // finds: absent-lane
}

kernel void sound_idioms(global int *a) {
  local char bytes[64];
  local int flag, copy[8];
  bytes[L] = L;
  flag = 1;
  int sum = work_group_scan_inclusive_add(flag) + sub_group_reduce_add(1);
  barrier(CLK_LOCAL_MEM_FENCE);
  event_t copied = async_work_group_copy(copy, a + 8, 8, 0);
  wait_group_events(1, &copied);
  int seen = a[0], guess;
  do guess = seen;
  while ((seen = atomic_cmpxchg(a, guess, guess + sum + bytes[63 - L] + copy[L % 8])) != guess);
}

kernel void sound_message(global int *a) {
  global atomic_int *ready = (global atomic_int *)a;
  if (G == 0) {
    a[1] = 5;
    atomic_store_explicit(ready, 1, memory_order_release, memory_scope_device);
  } else if (G == 64 && atomic_load_explicit(ready, memory_order_acquire, memory_scope_device)) {
    a[2] = a[1];
  }
}
