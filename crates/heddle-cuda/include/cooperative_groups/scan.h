/* Prefix sums over tiles and coalesced groups. */
#pragma once
#pragma GCC system_header

#include "../cooperative_groups.h"

#ifdef __CUDA__
namespace cooperative_groups {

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

} // namespace cooperative_groups
#endif
