/* The groups that come from a partition: tiles and coalesced groups. */
#pragma once

#include "groups.h"

namespace cooperative_groups {
namespace __v1 {
namespace details {

/* A group that came from a partition. */
class part : public thread_group {
  unsigned __meta_rank, __meta_size;

protected:
  __HEDDLE_MEMBER part(__kind type, unsigned extent, unsigned meta_rank, unsigned meta_size)
      : thread_group(type, extent), __meta_rank(meta_rank), __meta_size(meta_size) {}

public:
  __HEDDLE_MEMBER unsigned meta_group_rank() const { return __meta_rank; }
  __HEDDLE_MEMBER unsigned meta_group_size() const { return __meta_size; }
};

/* The collectives of a group within a warp. `Group` supplies __members(), __lane_of(rank) and
   __by_rank(lanes). */
template <class Group, class Meeting> class lanes : public part {
  __HEDDLE_MEMBER const Group &__self() const { return static_cast<const Group &>(*this); }

protected:
  using part::part;

public:
  __HEDDLE_MEMBER unsigned __ballot(bool vote) const {
    return Meeting::ballot(__self().__members(), vote);
  }
  template <class T> __HEDDLE_MEMBER unsigned __match(T value) const {
    words<T> mine(value);
    unsigned same = ~0u;
#pragma unroll
    for (int i = 0; i < mine.count; i++) same &= Meeting::match(__self().__members(), mine.word[i]);
    return same;
  }
  template <class T> __HEDDLE_MEMBER T __from_rank(T value, unsigned rank) const {
    words<T> moved(value);
    unsigned lane = __self().__lane_of(rank);
#pragma unroll
    for (int i = 0; i < moved.count; i++)
      moved.word[i] = Meeting::shuffle(__self().__members(), moved.word[i], lane);
    __builtin_memcpy((void *)&value, moved.word, sizeof(T));
    return value;
  }
  /* A thread whose source lies outside the group keeps its own value. */
  template <class T> __HEDDLE_MEMBER T __from_rank_or_own(T value, unsigned rank) const {
    return __from_rank(value, rank < __self().size() ? rank : __self().thread_rank());
  }

  __HEDDLE_MEMBER void sync() const { Meeting::sync(__self().__members()); }
  template <class T> __HEDDLE_MEMBER T shfl(T value, unsigned rank) const {
    return __from_rank(value, rank % __self().size());
  }
  template <class T> __HEDDLE_MEMBER T shfl_up(T value, unsigned delta) const {
    return __from_rank_or_own(value, __self().thread_rank() - delta);
  }
  template <class T> __HEDDLE_MEMBER T shfl_down(T value, unsigned delta) const {
    return __from_rank_or_own(value, __self().thread_rank() + delta);
  }
  template <class T> __HEDDLE_MEMBER T shfl_xor(T value, unsigned bits) const {
    return __from_rank_or_own(value, __self().thread_rank() ^ bits);
  }
  __HEDDLE_MEMBER int any(int vote) const { return __ballot(vote) != 0; }
  __HEDDLE_MEMBER int all(int vote) const { return __ballot(!vote) == 0; }
  __HEDDLE_MEMBER unsigned ballot(int vote) const { return __self().__by_rank(__ballot(vote)); }
  template <class T> __HEDDLE_MEMBER unsigned match_any(T value) const {
    return __self().__by_rank(__match(value));
  }
  template <class T> __HEDDLE_MEMBER unsigned match_all(T value, int &same) const {
    unsigned present = ballot(true);
    same = match_any(value) == present;
    return same ? present : 0;
  }
};

template <unsigned Size, bool InOneWarp = (Size <= 32)> class tile;

template <unsigned Size> class tile<Size, true> : public lanes<tile<Size>, named> {
public:
  __HEDDLE_MEMBER tile(unsigned meta_rank, unsigned meta_size)
      : lanes<tile, named>(thread_group::__tile, Size, meta_rank, meta_size) {}
  __HEDDLE_DEVICE unsigned thread_rank() { return block_rank() & (Size - 1); }
  static __host__ __device__ constexpr unsigned num_threads() { return Size; }
  static __host__ __device__ constexpr unsigned size() { return Size; }

  __HEDDLE_DEVICE unsigned __members() { return segment(Size); }
  __HEDDLE_DEVICE unsigned __lane_of(unsigned rank) { return (__heddle_lane() & -Size) | rank; }
  __HEDDLE_DEVICE unsigned __by_rank(unsigned bits) { return bits >> __lane_of(0); }
  template <class Parent> __HEDDLE_DEVICE void __prepare(const Parent &) {}
};

template <unsigned Size> class tile<Size, false> : public part {
public:
  __HEDDLE_MEMBER tile(unsigned meta_rank, unsigned meta_size)
      : part(__warps, Size, meta_rank, meta_size) {}
  __HEDDLE_DEVICE unsigned thread_rank() { return block_rank() & (Size - 1); }
  static __host__ __device__ constexpr unsigned num_threads() { return Size; }
  static __host__ __device__ constexpr unsigned size() { return Size; }
  __HEDDLE_MEMBER void sync() const { sync_warps(__arrivals(), Size); }

  template <class Parent> __HEDDLE_MEMBER void __prepare(const Parent &parent) const {
    parent.sync();
    if (thread_rank() == 0) *__arrivals() = 0;
    parent.sync();
  }
  /* One thread of each warp posts a value, and every thread gets those of all the tile's warps. */
  template <class T> __HEDDLE_MEMBER void __exchange(bool posts, T value, T (&all)[Size / 32]) const {
    __shared__ __attribute__((aligned(alignof(T)))) char posted[32][sizeof(T)];
    if (posts) __builtin_memcpy(posted[block_rank() / 32], &value, sizeof(T));
    sync();
    __builtin_memcpy((void *)all, posted[(block_rank() & -Size) / 32], sizeof all);
    sync();
  }

  template <class T> __HEDDLE_MEMBER T shfl(T value, unsigned rank) const {
    T all[Size / 32];
    __exchange(__heddle_lane() == rank % 32, value, all);
    return all[rank % Size / 32];
  }
  __HEDDLE_MEMBER int any(int vote) const {
    int all[Size / 32], some = 0;
    __exchange(__heddle_lane() == 0, __any_sync(~0u, vote), all);
    for (int warp : all) some |= warp;
    return some;
  }
  __HEDDLE_MEMBER int all(int vote) const { return !any(!vote); }
};

} // namespace details

template <unsigned Size, class Parent = void> class thread_block_tile;

template <unsigned Size> class thread_block_tile<Size, void> : public details::tile<Size> {
  static_assert(Size && Size <= 1024 && !(Size & (Size - 1)), "a tile's size is a power of two");

public:
  using details::tile<Size>::tile;
};

template <unsigned Size, class Parent> class thread_block_tile : public thread_block_tile<Size> {
public:
  using thread_block_tile<Size>::thread_block_tile;
};

class coalesced_group : public details::lanes<coalesced_group, details::active> {
public:
  __HEDDLE_MEMBER coalesced_group(unsigned members, unsigned meta_rank, unsigned meta_size)
      : lanes(__coalesced, members, meta_rank, meta_size) {}
  __HEDDLE_MEMBER unsigned thread_rank() const { return details::rank_among(__extent); }
  __HEDDLE_MEMBER unsigned num_threads() const { return __popc(__extent); }
  __HEDDLE_MEMBER unsigned size() const { return __popc(__extent); }

  __HEDDLE_MEMBER unsigned __members() const { return __extent; }
  __HEDDLE_MEMBER unsigned __lane_of(unsigned rank) const { return __heddle_nth_bit(__extent, rank); }
  __HEDDLE_MEMBER unsigned __by_rank(unsigned bits) const {
    unsigned packed = 0, rank = 0;
    for (unsigned lane = 0; lane < 32; lane++) {
      packed |= ((bits & __extent) >> lane & 1) << rank;
      rank += __extent >> lane & 1;
    }
    return packed;
  }
};

} // namespace __v1
} // namespace cooperative_groups
