/* What only device code has: math, shuffles and atomics. */

#define __MATH(name, function)                                                                     \
  __HEDDLE_DEVICE __ONE h##name(__ONE __a) { return __NEAREST(function(__FLOAT(__a))); }           \
  __HEDDLE_DEVICE __TWO h2##name(__TWO __a) { return {h##name(__a.x), h##name(__a.y)}; }
__MATH(ceil, ceilf) __MATH(floor, floorf) __MATH(rint, rintf) __MATH(trunc, truncf)
__MATH(sin, sinf) __MATH(cos, cosf) __MATH(tanh, tanhf) __MATH(tanh_approx, tanhf)
__MATH(exp, expf) __MATH(exp2, exp2f) __MATH(exp10, exp10f)
__MATH(log, logf) __MATH(log2, log2f) __MATH(log10, log10f)
__MATH(sqrt, sqrtf) __MATH(rsqrt, rsqrtf) __MATH(rcp, __frcp_rn)
#undef __MATH

#define __SHUFFLE(T, Bits, kind, Operand)                                                          \
  __HEDDLE_DEVICE T __shfl##kind##_sync(unsigned __mask, T __a, Operand __b, int __width = 32) {   \
    return __heddle_bits<T>((Bits)__shfl##kind##_sync(__mask, __heddle_bits<Bits>(__a), __b, __width)); \
  }                                                                                                \
  __HEDDLE_DEVICE T __shfl##kind(T __a, Operand __b, int __width = 32) {                           \
    return __heddle_bits<T>((Bits)__shfl##kind(__heddle_bits<Bits>(__a), __b, __width));           \
  }
#define __SHUFFLES(T, Bits)                                                                        \
  __SHUFFLE(T, Bits, , int) __SHUFFLE(T, Bits, _xor, int)                                          \
  __SHUFFLE(T, Bits, _up, unsigned) __SHUFFLE(T, Bits, _down, unsigned)
__SHUFFLES(__ONE, unsigned short)
__SHUFFLES(__TWO, unsigned)
#undef __SHUFFLES
#undef __SHUFFLE

/* Templates, so that the versions which programs for old GPUs define themselves are preferred. */
#define __ATOMIC_ADD(T, Bits, add)                                                                 \
  template <int = 0> __HEDDLE_DEVICE T atomicAdd(T *__address, T __a) {                            \
    Bits __old = __atomic_load_n((Bits *)__address, __ATOMIC_RELAXED);                             \
    while (!__atomic_compare_exchange_n((Bits *)__address, &__old,                                 \
                                        __heddle_bits<Bits>(add(__heddle_bits<T>(__old), __a)),    \
                                        false, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {              \
    }                                                                                              \
    return __heddle_bits<T>(__old);                                                                \
  }
__ATOMIC_ADD(__ONE, unsigned short, __hadd)
__ATOMIC_ADD(__TWO, unsigned, __hadd2)
#undef __ATOMIC_ADD
