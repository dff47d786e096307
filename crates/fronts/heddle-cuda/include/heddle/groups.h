/* The groups that a launch gives. Members that start with two underscores are Heddle's own; they
   count lanes within the warp, where the public ones count ranks within the group. */
#pragma once

#define __HEDDLE_MEMBER __device__ __HEDDLE_INLINE

/* libcu++ declares some of the types ahead, in this namespace and not as an inline one. */
namespace cooperative_groups {
namespace __v1 {}
using namespace __v1;
namespace __v1 {
namespace details {

/* The warp operations of groups that wait for their members, and of those that already run
   together. */
#define __HEDDLE_MEETING(meeting)                                                                  \
  struct meeting {                                                                                 \
    __HEDDLE_DEVICE void sync(unsigned members) { __heddle_warp_sync_##meeting(members); }         \
    __HEDDLE_DEVICE unsigned ballot(unsigned members, bool vote) {                                 \
      return __heddle_warp_ballot_##meeting(members, vote);                                        \
    }                                                                                              \
    __HEDDLE_DEVICE unsigned match(unsigned members, int word) {                                   \
      return __heddle_warp_match_##meeting##_i32(members, word);                                   \
    }                                                                                              \
    __HEDDLE_DEVICE int shuffle(unsigned members, int word, unsigned lane) {                       \
      return __heddle_warp_shuffle_##meeting##_i32(members, word, lane);                           \
    }                                                                                              \
  };
__HEDDLE_MEETING(named)
__HEDDLE_MEETING(active)

/* Any plain value as whole words. */
template <class T> struct words {
  static constexpr int count = (sizeof(T) + 3) / 4;
  int word[count] = {};
  __HEDDLE_MEMBER explicit words(const T &value) { __builtin_memcpy(word, &value, sizeof(T)); }
};

__HEDDLE_DEVICE unsigned block_rank() { return (unsigned)__heddle_local_linear_id(); }
__HEDDLE_DEVICE unsigned block_size() { return blockDim.x * blockDim.y * blockDim.z; }
__HEDDLE_DEVICE unsigned long long block_count() {
  return (unsigned long long)gridDim.x * gridDim.y * gridDim.z;
}
__HEDDLE_DEVICE unsigned long long block_index() {
  return ((unsigned long long)blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
}
/* The lanes of the aligned run of `size` that holds this one. */
__HEDDLE_DEVICE unsigned segment(unsigned size) {
  return ~0u >> (32 - size) << (__heddle_lane() & -size);
}
__HEDDLE_DEVICE unsigned rank_among(unsigned members) {
  return __popc(members & ((1u << __heddle_lane()) - 1));
}

/* Unlike __syncthreads, this lets the threads come by different calls. */
__HEDDLE_DEVICE void sync_block() { __barrier_sync(0); }

__HEDDLE_DEVICE void sync_grid() {
  sync_block();
  if (block_rank() == 0) __heddle_host_grid_sync(__heddle_host_context());
  sync_block();
}

/* The barrier of a tile of several warps. Arrivals are counted without end, and a thread waits
   until the count completes its round. */
__HEDDLE_DEVICE void sync_warps(unsigned *arrivals, unsigned size) {
  unsigned round = __atomic_fetch_add(arrivals, 1, __ATOMIC_ACQ_REL) & -size;
  while (__atomic_load_n(arrivals, __ATOMIC_ACQUIRE) - round < size) {
  }
}

/* A barrier in two steps. Arriving does nothing, and waiting is the whole barrier. */
template <class Group> struct split_barrier {
  struct arrival_token {};
  __HEDDLE_DEVICE arrival_token barrier_arrive() { return {}; }
  __HEDDLE_DEVICE void barrier_wait(arrival_token && = {}) { Group::sync(); }
};

} // namespace details

/* Any group. */
class thread_group {
protected:
  enum __kind { __grid, __block, __warps, __tile, __coalesced };
  __kind __type;
  /* The members of a coalesced group, or the size of a tile. */
  unsigned __extent;

  __HEDDLE_MEMBER thread_group(__kind type, unsigned extent) : __type(type), __extent(extent) {}

public:
  __HEDDLE_MEMBER unsigned long long num_threads() const {
    return __type == __grid    ? details::block_count() * details::block_size()
           : __type == __block ? details::block_size()
           : __type == __coalesced ? __popc(__extent)
                                   : __extent;
  }
  __HEDDLE_MEMBER unsigned long long size() const { return num_threads(); }
  __HEDDLE_MEMBER unsigned long long thread_rank() const {
    unsigned rank = details::block_rank();
    return __type == __grid    ? details::block_index() * details::block_size() + rank
           : __type == __block ? rank
           : __type == __coalesced ? details::rank_among(__extent)
                                   : rank & (__extent - 1);
  }
  __HEDDLE_MEMBER void sync() const {
    if (__type == __block) details::sync_block();
    else if (__type == __tile) details::named::sync(details::segment(__extent));
    else if (__type == __coalesced) details::active::sync(__extent);
    else if (__type == __grid) details::sync_grid();
    else details::sync_warps(__arrivals(), __extent);
  }

  /* Each size has a run of counters: 16 for tiles of 64 threads, 8 for 128, and so on. */
  __HEDDLE_MEMBER unsigned *__arrivals() const {
    __shared__ unsigned counters[32];
    return counters + (1024 + details::block_rank()) / __extent;
  }
  __HEDDLE_MEMBER thread_group __split(unsigned size) const {
    if (__type != __coalesced) return thread_group(__tile, size);
    return thread_group(__coalesced, details::active::match(__extent, thread_rank() / size));
  }
};

class grid_group : public thread_group, public details::split_barrier<grid_group> {
public:
  __HEDDLE_MEMBER grid_group() : thread_group(__grid, 0) {}
  __HEDDLE_DEVICE bool is_valid() { return __heddle_host_grid_is_valid(__heddle_host_context()); }
  __HEDDLE_DEVICE void sync() { details::sync_grid(); }
  __HEDDLE_DEVICE unsigned long long num_threads() { return num_blocks() * details::block_size(); }
  __HEDDLE_DEVICE unsigned long long size() { return num_threads(); }
  __HEDDLE_DEVICE unsigned long long thread_rank() {
    return block_rank() * details::block_size() + details::block_rank();
  }
  __HEDDLE_DEVICE unsigned long long block_rank() { return details::block_index(); }
  __HEDDLE_DEVICE unsigned long long num_blocks() { return details::block_count(); }
  __HEDDLE_DEVICE dim3 block_index() { return blockIdx; }
  __HEDDLE_DEVICE dim3 dim_blocks() { return gridDim; }
  __HEDDLE_DEVICE dim3 group_dim() { return gridDim; }
  __HEDDLE_DEVICE dim3 dim_threads() {
    return {gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z};
  }
  __HEDDLE_DEVICE dim3 thread_index() {
    return {blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
            blockIdx.z * blockDim.z + threadIdx.z};
  }
};

class thread_block : public thread_group, public details::split_barrier<thread_block> {
public:
  __HEDDLE_MEMBER thread_block() : thread_group(__block, 0) {}
  __HEDDLE_DEVICE void sync() { details::sync_block(); }
  __HEDDLE_DEVICE unsigned thread_rank() { return details::block_rank(); }
  __HEDDLE_DEVICE unsigned num_threads() { return details::block_size(); }
  __HEDDLE_DEVICE unsigned size() { return details::block_size(); }
  __HEDDLE_DEVICE dim3 group_index() { return blockIdx; }
  __HEDDLE_DEVICE dim3 thread_index() { return threadIdx; }
  __HEDDLE_DEVICE dim3 dim_threads() { return blockDim; }
  __HEDDLE_DEVICE dim3 group_dim() { return blockDim; }
};

} // namespace __v1
} // namespace cooperative_groups
