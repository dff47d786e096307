/* Cooperative groups: the grid, blocks, tiles and coalesced groups. */
#ifndef _COOPERATIVE_GROUPS_H_
#define _COOPERATIVE_GROUPS_H_
#pragma GCC system_header

/* Programs rely on getting these from here. */
#if defined(__cplusplus) && !defined(__CUDACC_RTC__)
#include <cstdint>
#include <type_traits>
#endif

#include "cuda_runtime.h"

#ifdef __CUDA__
#include "heddle/partitions.h"

namespace cooperative_groups {
namespace __v1 {

__HEDDLE_DEVICE thread_block this_thread_block() { return thread_block(); }
__HEDDLE_DEVICE grid_group this_grid() { return grid_group(); }
__HEDDLE_DEVICE thread_block_tile<1> this_thread() { return {0, 1}; }
__HEDDLE_DEVICE coalesced_group coalesced_threads() { return {__activemask(), 0, 1}; }

struct __HEDDLE_WITHOUT("clusters") cluster_group;
__HEDDLE_ABSENT("clusters", grid_group, this_cluster)
struct __HEDDLE_WITHOUT("launches on several devices") multi_grid_group;
__HEDDLE_ABSENT("launches on several devices", grid_group, this_multi_grid)

/* Tiles of several warps have shared memory of their own, so this holds nothing. */
template <unsigned MaxBlockSize = 1024> struct block_tile_memory {};
template <unsigned MaxBlockSize>
__HEDDLE_DEVICE thread_block this_thread_block(block_tile_memory<MaxBlockSize> &) {
  return thread_block();
}

template <unsigned Size, class Parent>
__HEDDLE_DEVICE thread_block_tile<Size, Parent> tiled_partition(const Parent &parent) {
  thread_block_tile<Size, Parent> tile(parent.thread_rank() / Size,
                                       (parent.num_threads() + Size - 1) / Size);
  tile.__prepare(parent);
  return tile;
}

/* Each lane joins the lanes of `parent` that have its label. */
template <class Parent, class Label>
__HEDDLE_DEVICE coalesced_group labeled_partition(const Parent &parent, Label label) {
  unsigned members = parent.__match(label);
  unsigned leaders = parent.__ballot(__heddle_lane() == __builtin_ctz(members));
  return {members, (unsigned)__popc(leaders & ((members & -members) - 1)), (unsigned)__popc(leaders)};
}
template <class Parent>
__HEDDLE_DEVICE coalesced_group binary_partition(const Parent &parent, bool predicate) {
  unsigned yes = parent.__ballot(predicate), no = parent.__ballot(!predicate);
  bool both = yes && no;
  return {predicate ? yes : no, (unsigned)(both && predicate), 1u + both};
}

__HEDDLE_DEVICE coalesced_group tiled_partition(const coalesced_group &parent, unsigned size) {
  return labeled_partition(parent, parent.thread_rank() / size);
}
__HEDDLE_DEVICE thread_group tiled_partition(const thread_group &parent, unsigned size) {
  return parent.__split(size);
}

template <class Group> __HEDDLE_DEVICE void sync(const Group &group) { group.sync(); }
template <class Group> __HEDDLE_DEVICE void synchronize(const Group &group) { group.sync(); }
template <class Group> __HEDDLE_DEVICE auto thread_rank(const Group &group) -> decltype(group.thread_rank()) {
  return group.thread_rank();
}
template <class Group> __HEDDLE_DEVICE auto group_size(const Group &group) -> decltype(group.size()) {
  return group.size();
}

template <class Group, class Function, class... Arguments>
__HEDDLE_DEVICE void invoke_one(const Group &group, Function &&function, Arguments &&...arguments) {
  if (group.thread_rank() == 0) function(static_cast<Arguments &&>(arguments)...);
}
template <class Group, class Function, class... Arguments>
__HEDDLE_DEVICE auto invoke_one_broadcast(const Group &group, Function &&function,
                                          Arguments &&...arguments)
    -> __decay(decltype(function(arguments...))) {
  __decay(decltype(function(arguments...))) result{};
  if (group.thread_rank() == 0) result = function(static_cast<Arguments &&>(arguments)...);
  return group.shfl(result, 0);
}

} // namespace __v1
} // namespace cooperative_groups
#endif
#endif
