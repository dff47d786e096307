/* Address spaces, and loads and stores with a cache hint. */
#pragma once

__HEDDLE_DEVICE unsigned __isShared(const void *__pointer) { return __heddle_is_local(__pointer); }
__HEDDLE_DEVICE unsigned __isLocal(const void *__pointer) { return __heddle_is_private(__pointer); }
__HEDDLE_DEVICE unsigned __isConstant(const void *__pointer) { return __nvvm_isspacep_const(__pointer); }
__HEDDLE_DEVICE unsigned __isGlobal(const void *__pointer) {
  return !(__isShared(__pointer) | __isLocal(__pointer) | __isConstant(__pointer));
}
/* A kernel's parameters are the thread's own. */
__HEDDLE_DEVICE unsigned __isGridConstant(const void *) { return 0; }

/* An address is the same in every space. Programs may keep just the low half of a shared one,
   which PTX's conversion completes. */
#define __HEDDLE_SPACE(space)                                                                      \
  __HEDDLE_DEVICE size_t __cvta_generic_to_##space(const void *__pointer) { return (size_t)__pointer; } \
  __HEDDLE_DEVICE void *__cvta_##space##_to_generic(size_t __address) { return (void *)__address; }
__HEDDLE_SPACE(global) __HEDDLE_SPACE(constant) __HEDDLE_SPACE(local) __HEDDLE_SPACE(grid_constant)
__HEDDLE_DEVICE size_t __cvta_generic_to_shared(const void *__pointer) { return (size_t)__pointer; }
__HEDDLE_DEVICE void *__cvta_shared_to_generic(size_t __address) {
  void *__pointer;
  __asm__("cvta.shared.u64 %0, %1;" : "=l"(__pointer) : "l"(__address));
  return __pointer;
}

/* A hint for a GPU's cache. */
__HEDDLE_DEVICE void *__nv_associate_access_property(const void *__pointer, unsigned long long) {
  return (void *)__pointer;
}

template <class __T> struct __heddle_same { typedef __T type; };
template <class __T> __HEDDLE_DEVICE __T __ldg(const __T *__pointer) { return *__pointer; }
/* These say that the value is read only once, so they do not poll. */
template <class __T> __HEDDLE_DEVICE __T __ldcs(const __T *__pointer) { return *__pointer; }
template <class __T> __HEDDLE_DEVICE __T __ldlu(const __T *__pointer) { return *__pointer; }

/* Any other access with a cache hint is one instruction on a GPU, with which programs poll and
   publish. So it is volatile, and moves words as wide as the value's alignment. */
template <size_t __bytes> struct __heddle_word { typedef unsigned __int128 type; };
template <> struct __heddle_word<8> { typedef unsigned long long type; };
template <> struct __heddle_word<4> { typedef unsigned type; };
template <> struct __heddle_word<2> { typedef unsigned short type; };
template <> struct __heddle_word<1> { typedef unsigned char type; };
template <class __T> struct __heddle_words {
  typedef typename __heddle_word<alignof(__T)>::type __word;
  __word __at[sizeof(__T) / sizeof(__word)];
};
#define __HEDDLE_HINTED_LOAD(name)                                                                 \
  template <class __T> __HEDDLE_DEVICE __T name(const __T *__pointer) {                            \
    __heddle_words<__T> __words;                                                                   \
    auto __from = (const volatile __heddle_words<__T> *)__pointer;                                 \
    for (size_t __i = 0; __i < sizeof __words / sizeof *__words.__at; __i++)                       \
      __words.__at[__i] = __from->__at[__i];                                                       \
    return __builtin_bit_cast(__T, __words);                                                       \
  }
#define __HEDDLE_HINTED_STORE(name)                                                                \
  template <class __T>                                                                             \
  __HEDDLE_DEVICE void name(__T *__pointer, typename __heddle_same<__T>::type __value) {           \
    auto __words = __builtin_bit_cast(__heddle_words<__T>, __value);                               \
    auto __to = (volatile __heddle_words<__T> *)__pointer;                                         \
    for (size_t __i = 0; __i < sizeof __words / sizeof *__words.__at; __i++)                       \
      __to->__at[__i] = __words.__at[__i];                                                         \
  }
__HEDDLE_HINTED_LOAD(__ldca) __HEDDLE_HINTED_LOAD(__ldcg) __HEDDLE_HINTED_LOAD(__ldcv)
__HEDDLE_HINTED_STORE(__stwb) __HEDDLE_HINTED_STORE(__stcg) __HEDDLE_HINTED_STORE(__stcs)
__HEDDLE_HINTED_STORE(__stwt)
