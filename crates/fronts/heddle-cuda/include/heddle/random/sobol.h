/* One coordinate of Sobol's points, in the order of the Gray code (Antonov and Saleev, 1979). */
#pragma once

#include "../qualifiers.h"

/* `x` is the coordinate of point `i`: the sum of `c` and of the vectors that `i`'s Gray code selects. */
template <class __Word> struct __heddle_sobol {
  __Word i, x, c, direction_vectors[8 * sizeof(__Word)];
};

template <class __Word> __HEDDLE_BOTH __Word curand(__heddle_sobol<__Word> *__state) {
  const __Word __last = (__Word)1 << (8 * sizeof(__Word) - 1);
  __Word __coordinate = __state->x;
  __state->x ^= __state->direction_vectors[__builtin_ctzll(++__state->i | __last)];
  return __coordinate;
}

template <class __Word>
__HEDDLE_BOTH void __heddle_sobol_skip(__heddle_sobol<__Word> *__state, unsigned long long __count) {
  __Word __point = __state->i += (__Word)__count, __sum = __state->c;
  int __bit = 0;
  for (__Word __gray = __point ^ __point >> 1; __gray; __gray >>= 1, __bit++)
    if (__gray & 1) __sum ^= __state->direction_vectors[__bit];
  __state->x = __sum;
}

/* cuRAND declares this as a template on the pointer's type, which programs spell out. */
template <class __Pointer>
__HEDDLE_BOTH auto skipahead(unsigned long long __count, __Pointer __state)
    -> decltype(__heddle_sobol_skip(__state, __count)) {
  __heddle_sobol_skip(__state, __count);
}

template <class __Word>
__HEDDLE_BOTH void __heddle_sobol_start(__heddle_sobol<__Word> *__state, const __Word *__vectors,
                                        __Word __scramble, __Word __offset) {
  for (unsigned __bit = 0; __bit < 8 * sizeof(__Word); __bit++)
    __state->direction_vectors[__bit] = __vectors[__bit];
  __state->i = 0, __state->c = __scramble;
  __heddle_sobol_skip(__state, __offset);
}

#define __HEDDLE_SOBOL(Plain, Scrambled, Word)                                                     \
  typedef struct Plain : __heddle_sobol<Word> {} Plain##_t;                                        \
  typedef struct Scrambled : __heddle_sobol<Word> {} Scrambled##_t;                                \
  __HEDDLE_BOTH void curand_init(const Word *__vectors, Word __offset, Plain *__state) {           \
    __heddle_sobol_start<Word>(__state, __vectors, 0, __offset);                                   \
  }                                                                                                \
  __HEDDLE_BOTH void curand_init(const Word *__vectors, Word __scramble, Word __offset,            \
                                 Scrambled *__state) {                                             \
    __heddle_sobol_start<Word>(__state, __vectors, __scramble, __offset);                          \
  }
__HEDDLE_SOBOL(curandStateSobol32, curandStateScrambledSobol32, unsigned)
__HEDDLE_SOBOL(curandStateSobol64, curandStateScrambledSobol64, unsigned long long)
#undef __HEDDLE_SOBOL
