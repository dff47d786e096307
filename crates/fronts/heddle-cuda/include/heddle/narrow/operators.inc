/* C++'s operators. A comparison of pairs holds if it does for both halves. */

#define __ARITHMETIC(T, op, function)                                                              \
  __HEDDLE_BOTH T operator op(const T &__a, const T &__b) { return function(__a, __b); }           \
  __HEDDLE_BOTH T &operator op##=(T &__a, const T &__b) { return __a = function(__a, __b); }
#define __STEP(T, op, function, one)                                                               \
  __HEDDLE_BOTH T &operator op(T &__a) { return __a = function(__a, one); }                        \
  __HEDDLE_BOTH T operator op(T &__a, int) {                                                       \
    T __before = __a;                                                                              \
    op __a;                                                                                        \
    return __before;                                                                               \
  }
#define __COMPARISON(T, op, function)                                                              \
  __HEDDLE_BOTH bool operator op(const T &__a, const T &__b) { return function(__a, __b); }
#define __OPERATORS(T, count, divide, test, one)                                                   \
  __ARITHMETIC(T, +, __hadd##count) __ARITHMETIC(T, -, __hsub##count)                              \
  __ARITHMETIC(T, *, __hmul##count) __ARITHMETIC(T, /, divide)                                     \
  __STEP(T, ++, __hadd##count, one) __STEP(T, --, __hsub##count, one)                              \
  __HEDDLE_BOTH T operator+(const T &__a) { return __a; }                                          \
  __HEDDLE_BOTH T operator-(const T &__a) { return __hneg##count(__a); }                           \
  __COMPARISON(T, ==, test##eq##count) __COMPARISON(T, !=, test##neu##count)                       \
  __COMPARISON(T, <, test##lt##count) __COMPARISON(T, <=, test##le##count)                         \
  __COMPARISON(T, >, test##gt##count) __COMPARISON(T, >=, test##ge##count)

#ifdef __HEDDLE_OPERATES
__OPERATORS(__ONE, , __hdiv, __h, __NEAREST(1))
#endif
#ifdef __HEDDLE_PAIRS_OPERATE
__OPERATORS(__TWO, 2, __h2div, __hb, __HEDDLE_NAMED(__float2, 2_rn)(1))
#endif

#undef __OPERATORS
#undef __COMPARISON
#undef __STEP
#undef __ARITHMETIC
