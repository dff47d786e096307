/* Prefix sums over tiles and coalesced groups. */
#pragma once
#pragma GCC system_header

#include "../cooperative_groups.h"

#ifdef __CUDA__
namespace cooperative_groups {
namespace __v1 {

#define __HEDDLE_COMBINER(name, result)                                                            \
  template <class T> struct name {                                                                 \
    __HEDDLE_MEMBER T operator()(T a, T b) const { return result; }                                \
  };
__HEDDLE_COMBINER(plus, a + b)
__HEDDLE_COMBINER(less, b < a ? b : a)
__HEDDLE_COMBINER(greater, a < b ? b : a)
__HEDDLE_COMBINER(bit_and, a & b)
__HEDDLE_COMBINER(bit_or, a | b)
__HEDDLE_COMBINER(bit_xor, a ^ b)

namespace details {

template <unsigned Most, class Group, class T, class Combine>
__HEDDLE_DEVICE T scan_lanes(const Group &group, T value, Combine &combine) {
#pragma unroll
  for (unsigned step = 1; step < Most; step *= 2) {
    T earlier = group.shfl_up(value, step);
    if (group.thread_rank() >= step) value = combine(earlier, value);
  }
  return value;
}

/* Each of these gives the inclusive scan, and sets `before` to that of the preceding thread. */
template <class T, class Combine>
__HEDDLE_DEVICE T scan(const coalesced_group &group, T value, Combine &combine, T &before) {
  value = scan_lanes<32>(group, value, combine);
  before = group.shfl_up(value, 1);
  return value;
}
template <unsigned Size, class T, class Combine>
__HEDDLE_DEVICE T scan(const tile<Size, true> &group, T value, Combine &combine, T &before) {
  value = scan_lanes<Size>(group, value, combine);
  before = group.shfl_up(value, 1);
  return value;
}
template <unsigned Size, class T, class Combine>
__HEDDLE_DEVICE T scan(const tile<Size, false> &group, T value, Combine &combine, T &before) {
  value = scan(tile<32>(0, 1), value, combine, before);
  T totals[Size / 32];
  group.__exchange(__heddle_lane() == 31, value, totals);
  if (group.thread_rank() < 32) return value;
  T earlier = totals[0];
  for (unsigned warp = 1; warp < group.thread_rank() / 32; warp++) earlier = combine(earlier, totals[warp]);
  before = __heddle_lane() == 0 ? earlier : combine(earlier, before);
  return combine(earlier, value);
}

/* Combines a value into one of libcu++'s atomics, and gives what that held. `{}` is the relaxed
   order, which this header cannot name without including libcu++. */
template <class Atomic, class T, class Combine>
__HEDDLE_DEVICE T update(Atomic &total, T value, Combine &combine) {
  auto old = total.load({});
  while (!total.compare_exchange_weak(old, combine(old, value), {}, {})) {
  }
  return old;
}
template <class Atomic, class T> __HEDDLE_DEVICE T update(Atomic &total, T value, plus<T> &) {
  return total.fetch_add(value, {});
}

/* Adds the group's total to `total`, and gives every thread what that held before. */
template <class Group, class Atomic, class T, class Combine>
__HEDDLE_DEVICE T reserve(const Group &group, Atomic &total, T scanned, Combine &combine) {
  unsigned last = group.size() - 1;
  if (group.thread_rank() == last) scanned = update(total, scanned, combine);
  return group.shfl(scanned, last);
}

} // namespace details

template <class Group, class T, class Combine = plus<T>>
__HEDDLE_DEVICE T inclusive_scan(const Group &group, T value, Combine combine = Combine()) {
  T before = value;
  return details::scan(group, value, combine, before);
}
template <class Group, class T, class Combine = plus<T>>
__HEDDLE_DEVICE T exclusive_scan(const Group &group, T value, Combine combine = Combine()) {
  T before = value;
  details::scan(group, value, combine, before);
  return group.thread_rank() == 0 ? T() : before;
}

/* These scans start from the value of an atomic, and leave the group's total in it. */
template <class Group, class Atomic, class T, class Combine = plus<T>>
__HEDDLE_DEVICE T inclusive_scan_update(const Group &group, Atomic &&total, T value,
                                        Combine combine = Combine()) {
  value = inclusive_scan(group, value, combine);
  return combine(details::reserve(group, total, value, combine), value);
}
template <class Group, class Atomic, class T, class Combine = plus<T>>
__HEDDLE_DEVICE T exclusive_scan_update(const Group &group, Atomic &&total, T value,
                                        Combine combine = Combine()) {
  T before = value;
  T start = details::reserve(group, total, details::scan(group, value, combine, before), combine);
  return group.thread_rank() == 0 ? start : combine(start, before);
}

} // namespace __v1
} // namespace cooperative_groups
#endif
