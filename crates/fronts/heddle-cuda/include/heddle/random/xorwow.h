/* XORWOW: a xorshift generator of 160 bits, plus a counter (Marsaglia, "Xorshift RNGs", 2003). */
#pragma once

#include "jumps.h"

typedef struct curandStateXORWOW {
  unsigned d, v[5];
  int boxmuller_flag, boxmuller_flag_double;
  float boxmuller_extra;
  double boxmuller_extra_double;
} curandStateXORWOW_t, curandState_t, curandState;

#define __HEDDLE_XORWOW_INCREMENT 362437u

__HEDDLE_BOTH void __heddle_xorshift(unsigned *__v) {
  unsigned __oldest = __v[0] ^ __v[0] >> 2;
  __v[0] = __v[1], __v[1] = __v[2], __v[2] = __v[3], __v[3] = __v[4];
  __v[4] ^= __v[4] << 4 ^ __oldest ^ __oldest << 1;
}

/* Makes one jump for each hexadecimal digit of `__count`. A jump sums those of the next 160 states
   that its row of the table selects, so all threads run the same loop. */
__HEDDLE_BOTH void __heddle_xorshift_skip(unsigned *__words, unsigned long long __count, int __row) {
  unsigned __v[5] = {__words[0], __words[1], __words[2], __words[3], __words[4]};
  for (; __count; __count >>= 4, __row += 15) {
    if (!(__count & 15)) continue;
    const unsigned *__weights = __heddle_xorwow_jump(__row + (int)(__count & 15) - 1);
    unsigned __sum[5] = {0, 0, 0, 0, 0};
    for (int __word = 0; __word < 5; __word++) {
      unsigned __bits = __weights[__word];
      for (int __bit = 0; __bit < 32; __bit++) {
        unsigned __mask = 0 - (__bits >> __bit & 1);
        for (int __i = 0; __i < 5; __i++) __sum[__i] ^= __v[__i] & __mask;
        __heddle_xorshift(__v);
      }
    }
    for (int __i = 0; __i < 5; __i++) __v[__i] = __sum[__i];
  }
  for (int __i = 0; __i < 5; __i++) __words[__i] = __v[__i];
}

__HEDDLE_BOTH unsigned curand(curandStateXORWOW *__state) {
  __heddle_xorshift(__state->v);
  __state->d += __HEDDLE_XORWOW_INCREMENT;
  return __state->v[4] + __state->d;
}

__HEDDLE_BOTH void skipahead(unsigned long long __count, curandStateXORWOW *__state) {
  /* A few steps cost less than a jump. */
  for (unsigned __few = __count & 255; __few; __few--) __heddle_xorshift(__state->v);
  __heddle_xorshift_skip(__state->v, __count & ~255ull, 0);
  __state->d += __HEDDLE_XORWOW_INCREMENT * (unsigned)__count;
}

/* A subsequence has 2^67 numbers, which bring the counter back to where it was. */
__HEDDLE_BOTH void skipahead_sequence(unsigned long long __count, curandStateXORWOW *__state) {
  __heddle_xorshift_skip(__state->v, __count, 240);
}

/* The seed is mixed into Marsaglia's starting values in the way that gives cuRAND's numbers. */
__HEDDLE_BOTH void curand_init(unsigned long long __seed, unsigned long long __subsequence,
                               unsigned long long __offset, curandStateXORWOW *__state) {
  unsigned __low = ((unsigned)__seed ^ 0xaad26b49u) * 1099087573u;
  unsigned __high = ((unsigned)(__seed >> 32) ^ 0xf7dcefddu) * 2591861531u;
  curandStateXORWOW __made = {
      6615241 + __low + __high,
      {123456789 + __low, 362436069 ^ __low, 521288629 + __high, 88675123 ^ __high, 5783321 + __low},
      0, 0, 0, 0};
  skipahead_sequence(__subsequence, &__made);
  skipahead(__offset, &__made);
  *__state = __made;
}
