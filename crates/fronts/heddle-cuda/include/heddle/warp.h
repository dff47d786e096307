/* Shuffles, votes, matches and reductions. The `_sync` forms wait for the lanes that their mask
   names; the old forms act on the lanes that run together. Nothing here branches. */
#pragma once

__HEDDLE_DEVICE unsigned __heddle_lane() { return (unsigned)__heddle_local_linear_id() & 31; }

/* The lane that each kind of shuffle reads, in segments of `width` lanes. */
__HEDDLE_DEVICE unsigned __heddle_source(unsigned __index, unsigned __width) {
  return (__heddle_lane() & ~(__width - 1)) | (__index & (__width - 1));
}
__HEDDLE_DEVICE unsigned __heddle_source_up(unsigned __delta, unsigned __width) {
  unsigned __lane = __heddle_lane(), __source = __lane - (__delta & 31);
  return (__lane & (__width - 1)) >= (__delta & 31) ? __source : __lane;
}
__HEDDLE_DEVICE unsigned __heddle_source_down(unsigned __delta, unsigned __width) {
  unsigned __lane = __heddle_lane(), __source = __lane + (__delta & 31);
  return __source <= (__lane | (__width - 1)) ? __source : __lane;
}
__HEDDLE_DEVICE unsigned __heddle_source_xor(unsigned __bits, unsigned __width) {
  unsigned __lane = __heddle_lane(), __source = __lane ^ (__bits & 31);
  return __source <= (__lane | (__width - 1)) ? __source : __lane;
}

#define __HEDDLE_SHUFFLE(T, suffix, kind, Operand)                                                 \
  __HEDDLE_DEVICE T __shfl##kind##_sync(unsigned __mask, T __value, Operand __operand,             \
                                        int __width = 32) {                                        \
    return __heddle_warp_shuffle_named_##suffix(__mask, __value,                                   \
                                                __heddle_source##kind(__operand, __width));        \
  }                                                                                                \
  __HEDDLE_DEVICE T __shfl##kind(T __value, Operand __operand, int __width = 32) {                 \
    return __heddle_warp_shuffle_active_##suffix(~0u, __value,                                     \
                                                 __heddle_source##kind(__operand, __width));       \
  }
#define __HEDDLE_WARP_VALUE(T, suffix, Bits, bits_suffix)                                          \
  __HEDDLE_SHUFFLE(T, suffix, , int)                                                               \
  __HEDDLE_SHUFFLE(T, suffix, _up, unsigned)                                                       \
  __HEDDLE_SHUFFLE(T, suffix, _down, unsigned)                                                     \
  __HEDDLE_SHUFFLE(T, suffix, _xor, int)                                                           \
  __HEDDLE_DEVICE unsigned __match_any_sync(unsigned __mask, T __value) {                          \
    return __heddle_warp_match_named_##bits_suffix(__mask, __builtin_bit_cast(Bits, __value));     \
  }                                                                                                \
  __HEDDLE_DEVICE unsigned __match_all_sync(unsigned __mask, T __value, int *__same) {             \
    unsigned __present = __heddle_warp_ballot_named(__mask, true);                                 \
    *__same = __match_any_sync(__mask, __value) == __present;                                      \
    return *__same ? __present : 0;                                                                \
  }

__HEDDLE_WARP_VALUE(int, i32, int, i32)
__HEDDLE_WARP_VALUE(unsigned, i32, int, i32)
__HEDDLE_WARP_VALUE(float, f32, int, i32)
__HEDDLE_WARP_VALUE(long, i64, long long, i64)
__HEDDLE_WARP_VALUE(unsigned long, i64, long long, i64)
__HEDDLE_WARP_VALUE(long long, i64, long long, i64)
__HEDDLE_WARP_VALUE(unsigned long long, i64, long long, i64)
__HEDDLE_WARP_VALUE(double, f64, long long, i64)

__HEDDLE_DEVICE void __syncwarp(unsigned __mask = ~0u) { __heddle_warp_sync_named(__mask); }

__HEDDLE_DEVICE unsigned __ballot_sync(unsigned __mask, int __predicate) {
  return __heddle_warp_ballot_named(__mask, __predicate);
}
__HEDDLE_DEVICE int __any_sync(unsigned __mask, int __predicate) {
  return __ballot_sync(__mask, __predicate) != 0;
}
__HEDDLE_DEVICE int __all_sync(unsigned __mask, int __predicate) {
  return __ballot_sync(__mask, !__predicate) == 0;
}
__HEDDLE_DEVICE int __uni_sync(unsigned __mask, int __predicate) {
  return __all_sync(__mask, __predicate) | __all_sync(__mask, !__predicate);
}

__HEDDLE_DEVICE unsigned __ballot(int __predicate) {
  return __heddle_warp_ballot_active(~0u, __predicate);
}
__HEDDLE_DEVICE int __any(int __predicate) { return __ballot(__predicate) != 0; }
__HEDDLE_DEVICE int __all(int __predicate) { return __ballot(!__predicate) == 0; }
__HEDDLE_DEVICE unsigned __activemask() { return __ballot(1); }

#define __HEDDLE_WARP_REDUCE(T, name, operation)                                                   \
  __HEDDLE_IMPURE T __reduce_##name##_sync(unsigned __mask, T __value)                             \
      __asm__("__heddle_warp_reduce_" #operation "_named_i32");
__HEDDLE_WARP_REDUCE(int, add, add)
__HEDDLE_WARP_REDUCE(int, min, smin)
__HEDDLE_WARP_REDUCE(int, max, smax)
__HEDDLE_WARP_REDUCE(unsigned, add, add)
__HEDDLE_WARP_REDUCE(unsigned, min, umin)
__HEDDLE_WARP_REDUCE(unsigned, max, umax)
__HEDDLE_WARP_REDUCE(unsigned, and, and)
__HEDDLE_WARP_REDUCE(unsigned, or, or)
__HEDDLE_WARP_REDUCE(unsigned, xor, xor)
