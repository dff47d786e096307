/* MRG32k3a: the difference of two recurrences of order 3 (L'Ecuyer, "Good parameters and
   implementations for combined multiple recursive random number generators", 1999). */
#pragma once

#include "jumps.h"

typedef struct curandStateMRG32k3a {
  unsigned s1[3], s2[3];
  int boxmuller_flag, boxmuller_flag_double;
  float boxmuller_extra;
  double boxmuller_extra_double;
} curandStateMRG32k3a_t;

/* One recurrence. Its modulus is 2^32 - `__gap`, and its next term is the terms that lie one and
   two back, less the one that lies three back, each times its factor. */
template <unsigned __gap, unsigned __one_back, unsigned __two_back, unsigned __three_back>
struct __heddle_recurrence {
  typedef unsigned long long __Wide;
  enum : unsigned { __modulus = 0 - __gap };

  /* Shortens a number and keeps its remainder. Vector units cannot divide. */
  __HEDDLE_BOTH __Wide __fold(__Wide __x) { return (__x >> 32) * __gap + (unsigned)__x; }
  __HEDDLE_BOTH unsigned __reduce(__Wide __x) {
    __x = __fold(__fold(__x));
    return (unsigned)(__x < __modulus ? __x : __x - __modulus);
  }

  __HEDDLE_BOTH unsigned __step(unsigned *__s) {
    unsigned __next = __reduce((__Wide)__one_back * __s[2] + (__Wide)__two_back * __s[1] +
                               (__Wide)__three_back * (__modulus - __s[0]));
    __s[0] = __s[1], __s[1] = __s[2];
    return __s[2] = __next;
  }

  /* Replaces the state by a weighted sum of itself and the next two. */
  __HEDDLE_BOTH void __jump(unsigned *__s, const unsigned *__weights) {
    __Wide __sum[3] = {0, 0, 0};
    for (int __k = 0; __k < 3; __k++) {
      for (int __i = 0; __i < 3; __i++) __sum[__i] += __fold((__Wide)__weights[__k] * __s[__i]);
      __step(__s);
    }
    for (int __i = 0; __i < 3; __i++) __s[__i] = __reduce(__sum[__i]);
  }

  /* A state of zeros would stay so. */
  __HEDDLE_BOTH void __start(unsigned *__s, unsigned __outer, unsigned __inner) {
    __s[0] = __s[2] = __reduce(12345ull * __outer);
    __s[1] = __reduce(12345ull * __inner);
    if (!(__s[0] | __s[1])) __s[0] = 1;
  }
};
typedef __heddle_recurrence<209, 0, 1403580, 810728> __heddle_mrg1;
typedef __heddle_recurrence<22853, 527612, 0, 1370589> __heddle_mrg2;

/* The next number, from 1 to the first modulus. */
__HEDDLE_BOTH unsigned __heddle_mrg_next(curandStateMRG32k3a *__state) {
  unsigned __first = __heddle_mrg1::__step(__state->s1), __second = __heddle_mrg2::__step(__state->s2);
  return __first - __second + (__first > __second ? 0u : __heddle_mrg1::__modulus);
}

/* Skips `__count` times 2^`__row` numbers. */
__HEDDLE_BOTH void __heddle_mrg_skip(curandStateMRG32k3a *__state, unsigned long long __count, int __row) {
  for (; __count; __count >>= 1, __row++) {
    if (!(__count & 1)) continue;
    __heddle_mrg1::__jump(__state->s1, __heddle_mrg_jump(__row));
    __heddle_mrg2::__jump(__state->s2, __heddle_mrg_jump(__row) + 3);
  }
}

/* The number is stretched to fill 32 bits. */
__HEDDLE_BOTH unsigned curand(curandStateMRG32k3a *__state) {
  return (unsigned)(__heddle_mrg_next(__state) * 1.000000048662);
}

__HEDDLE_BOTH void skipahead(unsigned long long __count, curandStateMRG32k3a *__state) {
  __heddle_mrg_skip(__state, __count, 0);
}
__HEDDLE_BOTH void skipahead_subsequence(unsigned long long __count, curandStateMRG32k3a *__state) {
  __heddle_mrg_skip(__state, __count, 76);
}
__HEDDLE_BOTH void skipahead_sequence(unsigned long long __count, curandStateMRG32k3a *__state) {
  __heddle_mrg_skip(__state, __count, 127);
}

/* The seed 0 gives L'Ecuyer's starting values. */
__HEDDLE_BOTH void curand_init(unsigned long long __seed, unsigned long long __subsequence,
                               unsigned long long __offset, curandStateMRG32k3a *__state) {
  unsigned __low = __seed ? (unsigned)__seed ^ 0x55555555u : 1;
  unsigned __high = __seed ? (unsigned)(__seed >> 32) ^ 0xaaaaaaaau : 1;
  curandStateMRG32k3a __made = {};
  __heddle_mrg1::__start(__made.s1, __low, __high);
  __heddle_mrg2::__start(__made.s2, __high, __low);
  skipahead_subsequence(__subsequence, &__made);
  skipahead(__offset, &__made);
  *__state = __made;
}
