/* The __nv_atomic functions, which take a memory order and a scope. All cores share one memory, so
   only a fence looks at its scope. */
#pragma once

#include "memory.h"

/* The values are those of the compiler's own orders. */
enum {
  __NV_ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST
};
enum {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM
};

#define __HEDDLE_ORDER int __order, int __scope = __NV_THREAD_SCOPE_SYSTEM
#define __HEDDLE_ORDERS bool, int __success, int __failure, int __scope = __NV_THREAD_SCOPE_SYSTEM
/* The type of an operand, which takes no part in deduction. */
#define __HEDDLE_OPERAND typename __heddle_same<__remove_cv(__T)>::type
#define __HEDDLE_WORD typename __heddle_word<sizeof(__T)>::type

__HEDDLE_DEVICE void __nv_atomic_thread_fence(__HEDDLE_ORDER) {
  if (__scope > __NV_THREAD_SCOPE_BLOCK) __atomic_thread_fence(__order);
  else if (__order != __NV_ATOMIC_RELAXED) __nvvm_membar_cta();
}

/* The compiler has no atomic access of 16 bytes, but a volatile one does not tear. */
template <class __Word> __HEDDLE_DEVICE __Word __heddle_load(const __Word *__address, int __order) {
  return __atomic_load_n(__address, __order);
}
__HEDDLE_DEVICE unsigned __int128 __heddle_load(const unsigned __int128 *__address, int __order) {
  unsigned __int128 __value = *(const volatile unsigned __int128 *)__address;
  __atomic_thread_fence(__order);
  return __value;
}
template <class __Word> __HEDDLE_DEVICE void __heddle_store(__Word *__address, __Word __value, int __order) {
  __atomic_store_n(__address, __value, __order);
}
__HEDDLE_DEVICE void __heddle_store(unsigned __int128 *__address, unsigned __int128 __value, int __order) {
  __atomic_thread_fence(__order);
  *(volatile unsigned __int128 *)__address = __value;
  if (__order == __NV_ATOMIC_SEQ_CST) __atomic_thread_fence(__order);
}

template <class __T> __HEDDLE_DEVICE __HEDDLE_OPERAND __nv_atomic_load_n(__T *__address, __HEDDLE_ORDER) {
  return __builtin_bit_cast(__remove_cv(__T), __heddle_load((const __HEDDLE_WORD *)__address, __order));
}
template <class __T>
__HEDDLE_DEVICE void __nv_atomic_store_n(__T *__address, __HEDDLE_OPERAND __value, __HEDDLE_ORDER) {
  __heddle_store((__HEDDLE_WORD *)__address, __builtin_bit_cast(__HEDDLE_WORD, __value), __order);
}
template <class __T>
__HEDDLE_DEVICE __HEDDLE_OPERAND __nv_atomic_exchange_n(__T *__address, __HEDDLE_OPERAND __value,
                                                        __HEDDLE_ORDER) {
  static_assert(sizeof(__T) <= 8, "Heddle does not support exchanges of 16 bytes");
  auto __word = __builtin_bit_cast(__HEDDLE_WORD, __value);
  __word = __atomic_exchange_n((__HEDDLE_WORD *)__address, __word, __order);
  return __builtin_bit_cast(__remove_cv(__T), __word);
}
template <class __T>
__HEDDLE_DEVICE bool __nv_atomic_compare_exchange_n(__T *__address, __HEDDLE_OPERAND *__expected,
                                                    __HEDDLE_OPERAND __value, __HEDDLE_ORDERS) {
  static_assert(sizeof(__T) <= 8, "Heddle does not support exchanges of 16 bytes");
  return __atomic_compare_exchange_n((__HEDDLE_WORD *)__address, (__HEDDLE_WORD *)__expected,
                                     __builtin_bit_cast(__HEDDLE_WORD, __value), false, __success,
                                     __failure);
}

/* The same, with operands and results in memory. */
template <class __T>
__HEDDLE_DEVICE void __nv_atomic_load(__T *__address, __HEDDLE_OPERAND *__result, __HEDDLE_ORDER) {
  *__result = __nv_atomic_load_n(__address, __order);
}
template <class __T>
__HEDDLE_DEVICE void __nv_atomic_store(__T *__address, const __HEDDLE_OPERAND *__value, __HEDDLE_ORDER) {
  __nv_atomic_store_n(__address, *__value, __order);
}
template <class __T>
__HEDDLE_DEVICE void __nv_atomic_exchange(__T *__address, const __HEDDLE_OPERAND *__value,
                                          __HEDDLE_OPERAND *__result, __HEDDLE_ORDER) {
  *__result = __nv_atomic_exchange_n(__address, *__value, __order);
}
template <class __T>
__HEDDLE_DEVICE bool __nv_atomic_compare_exchange(__T *__address, __HEDDLE_OPERAND *__expected,
                                                  const __HEDDLE_OPERAND *__value, __HEDDLE_ORDERS) {
  return __nv_atomic_compare_exchange_n(__address, __expected, *__value, false, __success, __failure);
}

#define __HEDDLE_UPDATE(name)                                                                      \
  template <class __T>                                                                             \
  __HEDDLE_DEVICE __HEDDLE_OPERAND __nv_atomic_fetch_##name(__T *__address, __HEDDLE_OPERAND __value, \
                                                            __HEDDLE_ORDER) {                      \
    return __atomic_fetch_##name(__address, __value, __order);                                     \
  }                                                                                                \
  template <class __T>                                                                             \
  __HEDDLE_DEVICE void __nv_atomic_##name(__T *__address, __HEDDLE_OPERAND __value, __HEDDLE_ORDER) { \
    __atomic_fetch_##name(__address, __value, __order);                                            \
  }
__HEDDLE_UPDATE(add) __HEDDLE_UPDATE(sub) __HEDDLE_UPDATE(min) __HEDDLE_UPDATE(max)
__HEDDLE_UPDATE(and) __HEDDLE_UPDATE(or) __HEDDLE_UPDATE(xor)

#undef __HEDDLE_UPDATE
#undef __HEDDLE_WORD
#undef __HEDDLE_OPERAND
#undef __HEDDLE_ORDERS
#undef __HEDDLE_ORDER
