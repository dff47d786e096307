/* The atomic functions. All cores share one memory, so the three scopes are alike. */
#pragma once

#define __HEDDLE_SCOPES(T, name, parameters, ...)                                                  \
  __HEDDLE_DEVICE T name parameters __VA_ARGS__                                                    \
  __HEDDLE_DEVICE T name##_block parameters __VA_ARGS__                                            \
  __HEDDLE_DEVICE T name##_system parameters __VA_ARGS__
#define __HEDDLE_ATOMIC(T, name, operation)                                                        \
  __HEDDLE_SCOPES(T, name, (T *__address, T __value),                                              \
                  { return __atomic_##operation(__address, __value, __ATOMIC_RELAXED); })
#define __HEDDLE_ATOMIC_CAS(T)                                                                     \
  __HEDDLE_SCOPES(T, atomicCAS, (T *__address, T __expected, T __value), {                         \
    __atomic_compare_exchange_n(__address, &__expected, __value, false, __ATOMIC_RELAXED,          \
                                __ATOMIC_RELAXED);                                                 \
    return __expected;                                                                             \
  })
#define __HEDDLE_ORDER_AND_BITS(T)                                                                 \
  __HEDDLE_ATOMIC(T, atomicMin, fetch_min)                                                         \
  __HEDDLE_ATOMIC(T, atomicMax, fetch_max)                                                         \
  __HEDDLE_ATOMIC(T, atomicAnd, fetch_and)                                                         \
  __HEDDLE_ATOMIC(T, atomicOr, fetch_or)                                                           \
  __HEDDLE_ATOMIC(T, atomicXor, fetch_xor)
#define __HEDDLE_INTEGER_ATOMICS(T)                                                                \
  __HEDDLE_ATOMIC(T, atomicAdd, fetch_add)                                                         \
  __HEDDLE_ATOMIC(T, atomicExch, exchange_n)                                                       \
  __HEDDLE_ATOMIC_CAS(T)                                                                           \
  __HEDDLE_ORDER_AND_BITS(T)

__HEDDLE_INTEGER_ATOMICS(int)
__HEDDLE_INTEGER_ATOMICS(unsigned)
__HEDDLE_INTEGER_ATOMICS(unsigned long long)
__HEDDLE_ORDER_AND_BITS(long long)
__HEDDLE_ATOMIC_CAS(unsigned short)
__HEDDLE_ATOMIC(int, atomicSub, fetch_sub)
__HEDDLE_ATOMIC(unsigned, atomicSub, fetch_sub)
__HEDDLE_ATOMIC(float, atomicAdd, fetch_add)

__HEDDLE_SCOPES(unsigned, atomicInc, (unsigned *__address, unsigned __limit),
                { return __nvvm_atom_inc_gen_ui(__address, __limit); })
__HEDDLE_SCOPES(unsigned, atomicDec, (unsigned *__address, unsigned __limit),
                { return __nvvm_atom_dec_gen_ui(__address, __limit); })
__HEDDLE_SCOPES(float, atomicExch, (float *__address, float __value), {
  return __builtin_bit_cast(float, atomicExch((int *)__address, __builtin_bit_cast(int, __value)));
})

/* A template, so that the version which programs for old GPUs define themselves is preferred. */
template <int = 0> __HEDDLE_DEVICE double atomicAdd(double *__address, double __value) {
  return __atomic_fetch_add(__address, __value, __ATOMIC_RELAXED);
}
__HEDDLE_DEVICE double atomicAdd_block(double *__address, double __value) {
  return atomicAdd(__address, __value);
}
__HEDDLE_DEVICE double atomicAdd_system(double *__address, double __value) {
  return atomicAdd(__address, __value);
}
