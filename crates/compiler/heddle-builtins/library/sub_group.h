// Sub-groups: votes, ballots, shuffles, reductions and scans. A sub-group has at most 32 lanes.
#pragma once

#include "work_item.h"

// The ways to combine values: on a pair, among all lanes, and among some of the active lanes.
#define COMBINATION(Name, primitive, neutral, pair)                                                \
  template <class T> struct Name {                                                                 \
    static constexpr T identity = neutral;                                                         \
    static T of_pair(T a, T b) { return pair; }                                                    \
    static T of_all(T x) {                                                                         \
      return warp::converged::primitive(warp::everyone, warp::Operand<T>(x));                      \
    }                                                                                              \
    static T of_active(uint members, T x) {                                                        \
      return warp::active::primitive(members, warp::Operand<T>(x));                                \
    }                                                                                              \
  }

template <class T> using Wrapping = Either<is_float<T>, T, Unsigned<warp::Operand<T>>>;

template <class T> T least(T a, T b) {
  if constexpr (is_float<T>) return __builtin_elementwise_minnum(a, b);
  else return at_most(a, b);
}

template <class T> T greatest(T a, T b) {
  if constexpr (is_float<T>) return __builtin_elementwise_maxnum(a, b);
  else return at_least(a, b);
}

COMBINATION(Add, add, 0, Wrapping<T>(a) + Wrapping<T>(b));
COMBINATION(Mul, mul, 1, Wrapping<T>(a) * Wrapping<T>(b));
COMBINATION(Min, min, highest<T>(), least(a, b));
COMBINATION(Max, max, lowest<T>(), greatest(a, b));
COMBINATION(And, bit_and, T(~0), a &b);
COMBINATION(Or, bit_or, 0, a | b);
COMBINATION(Xor, bit_xor, 0, a ^ b);

inline uint own_lane() { return cl::get_sub_group_local_id(); }
inline uint lanes_below() { return (1u << own_lane()) - 1; }
inline uint lanes_up_to() { return (2u << own_lane()) - 1; }
// Masks count the lanes that a smaller last sub-group lacks, too.
inline uint all_lanes() { return ~0u >> (32 - cl::get_max_sub_group_size()); }
inline uint ballot(bool condition) {
  return __heddle_warp_ballot_active(warp::everyone, condition);
}
inline uint first_active_lane() { return __builtin_ctz(ballot(true)); }

inline uint own_cluster(uint size) { return ~0u >> (32 - size) << (own_lane() & -size); }

// Floats travel as they are, and narrow types as their bits.
template <class T> using Shuffled = Either<(sizeof(T) >= 4), T, Signed<T>>;

template <class T> T read_lane(T x, uint lane) {
  warp::Operand<Shuffled<T>> sent = __builtin_bit_cast(Shuffled<T>, x);
  return __builtin_bit_cast(T, Shuffled<T>(warp::converged::shuffle(warp::everyone, sent, lane)));
}

template <class T> T read_active_lane(T x, uint lane) {
  warp::Operand<Shuffled<T>> sent = __builtin_bit_cast(Shuffled<T>, x);
  return __builtin_bit_cast(T, Shuffled<T>(warp::active::shuffle(warp::everyone, sent, lane)));
}

template <template <class> class Op, class T> T scan_inclusive(T x) {
#pragma unroll
  for (uint distance = 1; distance < 32; distance *= 2) {
    if (distance >= 8 && distance >= cl::get_max_sub_group_size()) break;
    T earlier = read_lane(x, own_lane() - distance);
    x = pick(own_lane() >= distance, Op<T>::of_pair(earlier, x), x);
  }
  return x;
}

template <template <class> class Op, class T> T scan_exclusive(T x) {
  return pick(own_lane() == 0, Op<T>::identity, read_lane(scan_inclusive<Op>(x), own_lane() - 1));
}

// The active lane just below this one, or this one if there is none.
inline uint previous_active_lane() {
  uint earlier = ballot(true) & lanes_below();
  return pick(earlier == 0, own_lane(), 31 - __builtin_clzg(earlier, 32));
}

// Each round adds what the lane `source` has gathered, and then skips to that lane's source.
template <template <class> class Op, class T> T scan_active_inclusive(T x) {
  uint rank = __builtin_popcount(ballot(true) & lanes_below()), source = previous_active_lane();
#pragma unroll
  for (uint distance = 1; distance < 32; distance *= 2) {
    x = pick(rank >= distance, Op<T>::of_pair(read_active_lane(x, source), x), x);
    source = read_active_lane(source, source);
  }
  return x;
}

template <template <class> class Op, class T> T scan_active_exclusive(T x) {
  uint source = previous_active_lane();
  T earlier = read_active_lane(scan_active_inclusive<Op>(x), source);
  return pick(source == own_lane(), Op<T>::identity, earlier);
}

#define UNIFORM_COLLECTIVES(name, Op)                                                              \
  static T sub_group_reduce_##name(T x) { return Op<T>::of_all(x); }                               \
  static T sub_group_scan_inclusive_##name(T x) { return scan_inclusive<Op>(x); }                  \
  static T sub_group_scan_exclusive_##name(T x) { return scan_exclusive<Op>(x); }

// `operand` and `result` are expressions in `x`.
#define ACTIVE_COLLECTIVES_OF(name, Op, operand, result)                                           \
  static T sub_group_non_uniform_reduce_##name(T x) {                                              \
    return x = Op<T>::of_active(warp::everyone, operand), result;                                  \
  }                                                                                                \
  static T sub_group_non_uniform_scan_inclusive_##name(T x) {                                      \
    return x = scan_active_inclusive<Op, T>(operand), result;                                      \
  }                                                                                                \
  static T sub_group_non_uniform_scan_exclusive_##name(T x) {                                      \
    return x = scan_active_exclusive<Op, T>(operand), result;                                      \
  }                                                                                                \
  static T sub_group_clustered_reduce_##name(T x, uint size) {                                     \
    return x = Op<T>::of_active(own_cluster(size), operand), result;                               \
  }
#define ACTIVE_COLLECTIVES(name, Op) ACTIVE_COLLECTIVES_OF(name, Op, x, x)
#define LOGICAL_COLLECTIVES(name, Op) ACTIVE_COLLECTIVES_OF(name, Op, x != 0, x & 1)

namespace cl {

template <class T> struct SubGroup {
  static T sub_group_broadcast(T x, uint lane) { return read_lane(x, lane); }
  static T sub_group_non_uniform_broadcast(T x, uint lane) { return read_active_lane(x, lane); }
  static T sub_group_broadcast_first(T x) { return read_active_lane(x, first_active_lane()); }
  static T sub_group_shuffle(T x, uint lane) { return read_active_lane(x, lane); }
  static T sub_group_shuffle_xor(T x, uint mask) { return read_active_lane(x, own_lane() ^ mask); }
  static T sub_group_shuffle_up(T x, uint by) { return read_active_lane(x, own_lane() - by); }
  static T sub_group_shuffle_down(T x, uint by) { return read_active_lane(x, own_lane() + by); }
  static T sub_group_rotate(T x, int by) { return read_active_lane(x, own_lane() + by); }

  static T sub_group_clustered_rotate(T x, int by, uint size) {
    return read_active_lane(x, own_lane() & -size | (own_lane() + by) & (size - 1));
  }

  static int sub_group_non_uniform_all_equal(T x) {
    return ballot(x != sub_group_broadcast_first(x)) == 0;
  }

  UNIFORM_COLLECTIVES(add, Add)
  UNIFORM_COLLECTIVES(min, Min)
  UNIFORM_COLLECTIVES(max, Max)
  ACTIVE_COLLECTIVES(add, Add)
  ACTIVE_COLLECTIVES(mul, Mul)
  ACTIVE_COLLECTIVES(min, Min)
  ACTIVE_COLLECTIVES(max, Max)
};
FOR_NUMBERS(SubGroup);

template <class T> struct SubGroupBits {
  ACTIVE_COLLECTIVES(and, And)
  ACTIVE_COLLECTIVES(or, Or)
  ACTIVE_COLLECTIVES(xor, Xor)
};
FOR_INTEGERS(SubGroupBits);

template <class T> struct SubGroupLogic {
  LOGICAL_COLLECTIVES(logical_and, And)
  LOGICAL_COLLECTIVES(logical_or, Or)
  LOGICAL_COLLECTIVES(logical_xor, Xor)
};
template struct SubGroupLogic<int>;

int sub_group_all(int x) { return __heddle_warp_ballot_converged(warp::everyone, x == 0) == 0; }
int sub_group_any(int x) { return __heddle_warp_ballot_converged(warp::everyone, x != 0) != 0; }
int sub_group_non_uniform_all(int x) { return ballot(x == 0) == 0; }
int sub_group_non_uniform_any(int x) { return ballot(x != 0) != 0; }
int sub_group_elect() { return own_lane() == first_active_lane(); }

using Mask = Vector<uint, 4>;

Mask sub_group_ballot(int x) { return {ballot(x != 0), 0, 0, 0}; }
int sub_group_inverse_ballot(Mask mask) { return mask.x >> own_lane() & 1; }
int sub_group_ballot_bit_extract(Mask mask, uint lane) { return mask.x >> lane % 32 & 1; }
uint sub_group_ballot_bit_count(Mask mask) { return __builtin_popcount(mask.x & all_lanes()); }
uint sub_group_ballot_inclusive_scan(Mask mask) {
  return __builtin_popcount(mask.x & lanes_up_to());
}
uint sub_group_ballot_exclusive_scan(Mask mask) {
  return __builtin_popcount(mask.x & lanes_below());
}
uint sub_group_ballot_find_lsb(Mask mask) { return __builtin_ctzg(mask.x & all_lanes(), 32); }
uint sub_group_ballot_find_msb(Mask mask) { return 31 - __builtin_clzg(mask.x & all_lanes(), 32); }

Mask get_sub_group_eq_mask() { return {1u << own_lane(), 0, 0, 0}; }
Mask get_sub_group_ge_mask() { return {all_lanes() & ~lanes_below(), 0, 0, 0}; }
Mask get_sub_group_gt_mask() { return {all_lanes() & ~lanes_up_to(), 0, 0, 0}; }
Mask get_sub_group_le_mask() { return {lanes_up_to(), 0, 0, 0}; }
Mask get_sub_group_lt_mask() { return {lanes_below(), 0, 0, 0}; }

} // namespace cl
