// Work-group collectives: each sub-group combines its own values, and one work-item the rest.
//
// Each has two barriers. What is written before the first is read between them, and what is
// written between them is read after the second, so the next collective may follow at once.
#pragma once

#include "sub_group.h"

#define LOCAL [[clang::loader_uninitialized]] __attribute__((address_space(3)))

// The largest group, cut into the smallest sub-groups.
constexpr int most_sub_groups = 4096 / 8;

template <class T> LOCAL T sub_group_totals[most_sub_groups];
template <class T> LOCAL T totals_before[most_sub_groups];
template <class T> LOCAL T group_result;

// Combines one `total` from each sub-group; with `Scan`, only from those before this one.
template <template <class> class Op, bool Scan, class T> T across_sub_groups(T total) {
  if (own_lane() == 0) sub_group_totals<T>[cl::get_sub_group_id()] = total;
  __heddle_barrier();
  if (cl::get_local_linear_id() == 0) {
    T running = Op<T>::identity;
    for (uint i = 0; i < cl::get_num_sub_groups(); i++) {
      if constexpr (Scan) totals_before<T>[i] = running;
      running = Op<T>::of_pair(running, sub_group_totals<T>[i]);
    }
    if constexpr (!Scan) group_result<T> = running;
  }
  __heddle_barrier();
  return Scan ? totals_before<T>[cl::get_sub_group_id()] : group_result<T>;
}

template <template <class> class Op, class T> T reduce_group(T x) {
  return across_sub_groups<Op, false>(Op<T>::of_all(x));
}

template <template <class> class Op, class T> T scan_group(T x, T within_sub_group) {
  return Op<T>::of_pair(across_sub_groups<Op, true>(Op<T>::of_all(x)), within_sub_group);
}

template <class T> T broadcast_group(T x, bool is_source) {
  __heddle_barrier();
  if (is_source) group_result<T> = x;
  __heddle_barrier();
  return group_result<T>;
}

#define GROUP_COLLECTIVES(name, Op)                                                                \
  static T work_group_reduce_##name(T x) { return reduce_group<Op>(x); }                           \
  static T work_group_scan_inclusive_##name(T x) {                                                 \
    return scan_group<Op>(x, scan_inclusive<Op>(x));                                               \
  }                                                                                                \
  static T work_group_scan_exclusive_##name(T x) {                                                 \
    return scan_group<Op>(x, scan_exclusive<Op>(x));                                               \
  }

namespace cl {

template <class T> struct WorkGroup {
  static T work_group_broadcast(T value, ulong x) {
    return broadcast_group(value, get_local_linear_id() == x);
  }

  static T work_group_broadcast(T value, ulong x, ulong y) {
    return work_group_broadcast(value, x + get_local_size(0) * y);
  }

  static T work_group_broadcast(T value, ulong x, ulong y, ulong z) {
    return work_group_broadcast(value, x, y + get_local_size(1) * z);
  }

  GROUP_COLLECTIVES(add, Add)
  GROUP_COLLECTIVES(min, Min)
  GROUP_COLLECTIVES(max, Max)
};
FOR_WIDE_INTEGERS(WorkGroup);
FOR_FLOATS(WorkGroup);

int work_group_all(int x) { return reduce_group<Min, int>(x != 0); }
int work_group_any(int x) { return reduce_group<Max, int>(x != 0); }

} // namespace cl
