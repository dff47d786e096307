/* Reductions over tiles and coalesced groups. */
#pragma once
#pragma GCC system_header

#include "scan.h"

#ifdef __CUDA__
namespace cooperative_groups {
namespace __v1 {
namespace details {

template <class T, class Combine>
__HEDDLE_DEVICE T reduce_in(const coalesced_group &group, T value, Combine &combine) {
  return group.shfl(scan_lanes<32>(group, value, combine), group.size() - 1);
}
template <unsigned Size, class T, class Combine>
__HEDDLE_DEVICE T reduce_in(const tile<Size, true> &group, T value, Combine &combine) {
#pragma unroll
  for (unsigned step = Size / 2; step > 0; step /= 2)
    value = combine(value, group.__from_rank(value, group.thread_rank() ^ step));
  return value;
}
template <unsigned Size, class T, class Combine>
__HEDDLE_DEVICE T reduce_in(const tile<Size, false> &group, T value, Combine &combine) {
  T totals[Size / 32];
  group.__exchange(__heddle_lane() == 0, reduce_in(tile<32>(0, 1), value, combine), totals);
  value = totals[0];
  for (unsigned warp = 1; warp < Size / 32; warp++) value = combine(value, totals[warp]);
  return value;
}

} // namespace details

template <class Group, class T, class Combine>
__HEDDLE_DEVICE auto reduce(const Group &group, T value, Combine combine)
    -> __decay(decltype(combine(value, value))) {
  return details::reduce_in(group, (__decay(decltype(combine(value, value))))value, combine);
}

/* One thread delivers the result, at once. */
template <class Group, class Atomic, class T, class Combine>
__HEDDLE_DEVICE void reduce_update_async(const Group &group, Atomic &&total, T value, Combine combine) {
  auto result = reduce(group, value, combine);
  if (group.thread_rank() == 0) details::update(total, result, combine);
}
template <class Group, class Atomic, class T, class Combine>
__HEDDLE_DEVICE auto reduce_store_async(const Group &group, Atomic &&total, T value, Combine combine)
    -> decltype(total.store(value)) {
  auto result = reduce(group, value, combine);
  if (group.thread_rank() == 0) total.store(result, {});
}
template <class Group, class Total, class T, class Combine>
__HEDDLE_DEVICE void reduce_store_async(const Group &group, Total *total, T value, Combine combine) {
  auto result = reduce(group, value, combine);
  if (group.thread_rank() == 0) *total = result;
}

} // namespace __v1
} // namespace cooperative_groups
#endif
