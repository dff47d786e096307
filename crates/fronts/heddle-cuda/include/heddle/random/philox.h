/* Philox4x32-10, which encrypts a counter (Salmon, Moraes, Dror and Shaw, "Parallel random numbers:
   as easy as 1, 2, 3", 2011). The counter's upper half is the subsequence. */
#pragma once

#include "../../vector_functions.h"

typedef struct curandStatePhilox4_32_10 {
  uint4 ctr, output;
  uint2 key;
  /* How many words of `output` are spent, from 0 to 3. */
  unsigned STATE;
  int boxmuller_flag, boxmuller_flag_double;
  float boxmuller_extra;
  double boxmuller_extra_double;
} curandStatePhilox4_32_10_t;

__HEDDLE_BOTH uint4 curand_Philox4x32_10(uint4 __block, uint2 __key) {
  for (int __round = 0; __round < 10; __round++) {
    unsigned long long __first = 0xd2511f53ull * __block.x, __second = 0xcd9e8d57ull * __block.z;
    __block = make_uint4((unsigned)(__second >> 32) ^ __block.y ^ __key.x, (unsigned)__second,
                         (unsigned)(__first >> 32) ^ __block.w ^ __key.y, (unsigned)__first);
    __key.x += 0x9e3779b9u, __key.y += 0xbb67ae85u;
  }
  return __block;
}

/* Adds to a number of two words, and gives the carry. */
__HEDDLE_BOTH bool __heddle_philox_add(unsigned &__low, unsigned &__high, unsigned long long __more) {
  unsigned long long __sum = ((unsigned long long)__high << 32 | __low) + __more;
  __low = (unsigned)__sum, __high = (unsigned)(__sum >> 32);
  return __sum < __more;
}

__HEDDLE_BOTH void __heddle_philox_advance(curandStatePhilox4_32_10 *__state, unsigned long long __blocks) {
  bool __carry = __heddle_philox_add(__state->ctr.x, __state->ctr.y, __blocks);
  __heddle_philox_add(__state->ctr.z, __state->ctr.w, __carry);
  __state->output = curand_Philox4x32_10(__state->ctr, __state->key);
}

/* Selecting keeps the words in registers, which indexing would not. */
__HEDDLE_BOTH unsigned __heddle_philox_word(unsigned __index, unsigned __a, unsigned __b, unsigned __c,
                                            unsigned __d) {
  unsigned __early = __index & 1 ? __b : __a, __late = __index & 1 ? __d : __c;
  return __index & 2 ? __late : __early;
}

__HEDDLE_BOTH unsigned curand(curandStatePhilox4_32_10 *__state) {
  uint4 __now = __state->output;
  unsigned __word = __heddle_philox_word(__state->STATE, __now.x, __now.y, __now.z, __now.w);
  __state->STATE = (__state->STATE + 1) % 4;
  if (__state->STATE == 0) __heddle_philox_advance(__state, 1);
  return __word;
}

__HEDDLE_BOTH uint4 curand4(curandStatePhilox4_32_10 *__state) {
  uint4 __now = __state->output;
  __heddle_philox_advance(__state, 1);
  uint4 __next = __state->output;
  unsigned __spent = __state->STATE;
  return make_uint4(__heddle_philox_word(__spent, __now.x, __now.y, __now.z, __now.w),
                    __heddle_philox_word(__spent, __now.y, __now.z, __now.w, __next.x),
                    __heddle_philox_word(__spent, __now.z, __now.w, __next.x, __next.y),
                    __heddle_philox_word(__spent, __now.w, __next.x, __next.y, __next.z));
}

__HEDDLE_BOTH void skipahead(unsigned long long __count, curandStatePhilox4_32_10 *__state) {
  unsigned __spent = __state->STATE + (unsigned)(__count % 4);
  __state->STATE = __spent % 4;
  __heddle_philox_advance(__state, __count / 4 + __spent / 4);
}

__HEDDLE_BOTH void skipahead_sequence(unsigned long long __count, curandStatePhilox4_32_10 *__state) {
  __heddle_philox_add(__state->ctr.z, __state->ctr.w, __count);
  __heddle_philox_advance(__state, 0);
}

__HEDDLE_BOTH void curand_init(unsigned long long __seed, unsigned long long __subsequence,
                               unsigned long long __offset, curandStatePhilox4_32_10 *__state) {
  curandStatePhilox4_32_10 __made = {};
  __made.key = make_uint2((unsigned)__seed, (unsigned)(__seed >> 32));
  __heddle_philox_add(__made.ctr.z, __made.ctr.w, __subsequence);
  skipahead(__offset, &__made);
  *__state = __made;
}
