TEST(vector_loads_and_stores) {
  int id = get_local_id(0);
  vstore3((int3)(0, 1, 2) + 3 * id, id, memory + 1);
  barrier(CLK_GLOBAL_MEM_FENCE);
  CHECK(memory[0] == 0 && memory[id + 1] == id && memory[73] == 0);
  CHECK(all(vload2(id, memory + 2) == (int2)(1, 2) + 2 * id));
}

TEST(halves_in_memory) {
  int id = get_local_id(0);
  global half *halves = (global half *)memory;
  vstorea_half3_rtp((float3)(id, 2049, -2049), id, halves);
  CHECK(all(vload_half4(id, halves) == (float4)(id, 2050, -2048, 0)));
  CHECK(all(vloada_half3(id, halves) == (float3)(id, 2050, -2048)));
  vstore_half_rtz(V(1e9), 4 * id, halves);
  CHECK(vload_half(4 * id, halves) == 65504);
}

TEST(copies) {
  local int3 tile[50];
  global int4 *rows = (global int4 *)memory;
  for (int i = get_local_id(0); i < 100; i += 24) rows[i] = i;
  barrier(CLK_GLOBAL_MEM_FENCE);
  prefetch(rows, 100);
  event_t event = async_work_group_strided_copy(tile, (global int3 *)rows, 50, 2, 0);
  wait_group_events(1, &event);
  CHECK(tile[49].z == 98 && tile[get_local_id(0)].x == 2 * get_local_id(0));
  event = async_work_group_copy((global int3 *)rows + 200, tile, 49, 0);
  wait_group_events(1, &event);
  CHECK(rows[248].y == 96 && rows[249].y == 0);
}

TEST(legacy_atomics) {
  local uint least;
  local long sum;
  int id = get_local_id(0);
  if (id == 0) least = -1, sum = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_min(&least, id + 5);
  atom_add(&sum, 1l << 32);
  atomic_dec(&memory[0]);
  atomic_min(&memory[1], 3 - id);
  atomic_or(&memory[2], 1 << id);
  if (atomic_cmpxchg(&memory[3], 0, id + 1) == 0) atomic_inc(&memory[4]);
  CHECK(atomic_xchg((global float *)memory + 8 + id, 1.5f) == 0);
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  CHECK(least == 5 && sum == 24l << 32 && memory[0] == -24 && memory[1] == -20);
  CHECK(memory[2] == 0xffffff && memory[4] == 1 && memory[8 + id] == as_int(1.5f));
}

TEST(c11_atomics) {
  global atomic_float *total = (global atomic_float *)memory;
  global atomic_uint *largest = (global atomic_uint *)memory + 1;
  global atomic_flag *flag = (global atomic_flag *)memory + 2;
  float seen = -1;
  while (!atomic_compare_exchange_strong(total, &seen, seen + 0.5f)) {}
  atomic_fetch_max_explicit(largest, -1u - get_local_id(0), V(memory_order_relaxed));
  if (!atomic_flag_test_and_set(flag)) atomic_inc(&memory[3]);
  work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_device);
  CHECK(atomic_load(total) == 12 && atomic_load_explicit(largest, memory_order_acquire) == -1u);
  CHECK(memory[3] == 1);
  barrier(CLK_GLOBAL_MEM_FENCE);
  atomic_flag_clear(flag);
  atomic_store_explicit(largest, 7, memory_order_release, memory_scope_work_group);
  barrier(CLK_GLOBAL_MEM_FENCE);
  CHECK(memory[1] == 7 && memory[2] == 0);
}

TEST(generic_pointers) {
  local int shared;
  int own = 0, kind = get_local_id(0) % 3;
  int *pointer = kind == 0 ? (int *)memory : kind == 1 ? (int *)&shared : (int *)&own;
  CHECK(to_global(pointer) == (kind == 0 ? memory : NULL));
  CHECK(to_local(pointer) == (kind == 1 ? &shared : NULL));
  CHECK((to_private(pointer) != NULL) == (kind == 2));
  CHECK(get_fence(pointer) == (kind == 1 ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE));
}
