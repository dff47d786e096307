// Ids, sizes, barriers and fences.
#pragma once

#include "primitives.h"

namespace cl {

uint get_work_dim() { return __heddle_dimensions(); }
ulong get_global_size(uint d) { return __heddle_global_size(d); }
ulong get_global_id(uint d) { return __heddle_global_id(d); }
ulong get_local_size(uint d) { return __heddle_local_size(d); }
ulong get_enqueued_local_size(uint d) { return __heddle_enqueued_local_size(d); }
ulong get_local_id(uint d) { return __heddle_local_id(d); }
ulong get_num_groups(uint d) { return __heddle_group_count(d); }
ulong get_group_id(uint d) { return __heddle_group_id(d); }
ulong get_global_offset(uint d) { return __heddle_global_offset(d); }
ulong get_local_linear_id() { return __heddle_local_linear_id(); }

ulong get_global_linear_id() {
  auto position = [](uint d) { return get_global_id(d) - get_global_offset(d); };
  return (position(2) * get_global_size(1) + position(1)) * get_global_size(0) + position(0);
}

uint group_size() { return get_local_size(0) * get_local_size(1) * get_local_size(2); }

uint get_max_sub_group_size() { return __heddle_warp_size(); }
uint get_sub_group_id() { return get_local_linear_id() / __heddle_warp_size(); }
uint get_sub_group_local_id() { return get_local_linear_id() % __heddle_warp_size(); }
uint get_num_sub_groups() { return (group_size() - 1) / get_max_sub_group_size() + 1; }

uint get_enqueued_num_sub_groups() {
  uint size = get_enqueued_local_size(0) * get_enqueued_local_size(1) * get_enqueued_local_size(2);
  return (size - 1) / get_max_sub_group_size() + 1;
}

// The first test makes this a constant once the local size is known.
uint get_sub_group_size() {
  uint full = get_max_sub_group_size();
  uint left = group_size() - get_sub_group_id() * full;
  return pick(group_size() % full == 0, full, at_most(left, full));
}

constexpr uint local_fence = 1, global_fence = 2;
constexpr int work_group_scope = 1, device_scope = 2, all_devices_scope = 3;

// One thread runs a whole group, so only a wider scope has anything to order.
inline bool spans_threads(uint flags, int scope) {
  return (flags & global_fence) != 0 & (scope == device_scope | scope == all_devices_scope);
}

void atomic_work_item_fence(uint flags, int order, int scope) {
  if (order == __ATOMIC_RELAXED) return;
  if (order == __ATOMIC_SEQ_CST & spans_threads(flags, scope))
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
  else __atomic_thread_fence(__ATOMIC_ACQ_REL);
}

void mem_fence(uint) { __atomic_thread_fence(__ATOMIC_ACQ_REL); }
void read_mem_fence(uint) { __atomic_thread_fence(__ATOMIC_ACQUIRE); }
void write_mem_fence(uint) { __atomic_thread_fence(__ATOMIC_RELEASE); }

void barrier(uint) { __heddle_barrier(); }
void work_group_barrier(uint) { __heddle_barrier(); }
void sub_group_barrier(uint) { __heddle_warp_sync_converged(warp::everyone); }

void work_group_barrier(uint flags, int scope) {
  if (spans_threads(flags, scope)) write_mem_fence(flags);
  work_group_barrier(flags);
  if (spans_threads(flags, scope)) read_mem_fence(flags);
}

void sub_group_barrier(uint flags, int scope) {
  if (spans_threads(flags, scope)) write_mem_fence(flags);
  sub_group_barrier(flags);
  if (spans_threads(flags, scope)) read_mem_fence(flags);
}

} // namespace cl
