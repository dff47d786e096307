/* The DPX intrinsics: minima and maxima of words, or of the two halves of words. Sums wrap, and the
   `relu` forms raise a negative result to zero. Host code can call them too. */
#pragma once

/* `first` tells when the first operand wins; the `b` forms report it. */
#define __HEDDLE_DPX_WORD(name, first, kind, T)                                                    \
  __HEDDLE_BOTH T __vib##name##_##kind(T __a, T __b, bool *__first) {                              \
    *__first = __a first __b;                                                                      \
    return __builtin_elementwise_##name(__a, __b);                                                 \
  }                                                                                                \
  __HEDDLE_BOTH T __heddle_##name##_##kind(T __a, T __b) {                                         \
    return __builtin_elementwise_##name(__a, __b);                                                 \
  }
#define __HEDDLE_DPX_HALVES(name, first, kind, Half)                                               \
  __HEDDLE_BOTH unsigned __heddle_##name##_##kind(unsigned __a, unsigned __b) {                    \
    unsigned short __high = __builtin_elementwise_##name((Half)(__a >> 16), (Half)(__b >> 16));    \
    unsigned short __low = __builtin_elementwise_##name((Half)__a, (Half)__b);                     \
    return (unsigned)__high << 16 | __low;                                                         \
  }                                                                                                \
  __HEDDLE_BOTH unsigned __vib##name##_##kind(unsigned __a, unsigned __b, bool *__high, bool *__low) { \
    *__high = (Half)(__a >> 16) first (Half)(__b >> 16);                                           \
    *__low = (Half)__a first (Half)__b;                                                            \
    return __heddle_##name##_##kind(__a, __b);                                                     \
  }

__HEDDLE_BOTH unsigned __heddle_add_word(unsigned __a, unsigned __b) { return __a + __b; }
__HEDDLE_BOTH unsigned __heddle_add_halves(unsigned __a, unsigned __b) {
  return ((__a & 0xffff0000) + (__b & 0xffff0000)) | ((__a + __b) & 0xffff);
}

#define __HEDDLE_DPX_THREE(name, kind, T, add)                                                     \
  __HEDDLE_BOTH T __vi##name##3_##kind(T __a, T __b, T __c) {                                      \
    return __heddle_##name##_##kind(__heddle_##name##_##kind(__a, __b), __c);                      \
  }                                                                                                \
  __HEDDLE_BOTH T __viadd##name##_##kind(T __a, T __b, T __c) {                                    \
    return __heddle_##name##_##kind(add(__a, __b), __c);                                           \
  }
#define __HEDDLE_DPX(name, first)                                                                  \
  __HEDDLE_DPX_WORD(name, first, s32, int)                                                         \
  __HEDDLE_DPX_WORD(name, first, u32, unsigned)                                                    \
  __HEDDLE_DPX_HALVES(name, first, s16x2, short)                                                   \
  __HEDDLE_DPX_HALVES(name, first, u16x2, unsigned short)                                          \
  __HEDDLE_DPX_THREE(name, s32, int, __heddle_add_word)                                            \
  __HEDDLE_DPX_THREE(name, u32, unsigned, __heddle_add_word)                                       \
  __HEDDLE_DPX_THREE(name, s16x2, unsigned, __heddle_add_halves)                                   \
  __HEDDLE_DPX_THREE(name, u16x2, unsigned, __heddle_add_halves)
__HEDDLE_DPX(min, <=)
__HEDDLE_DPX(max, >=)

#define __HEDDLE_DPX_RELU(name, kind, T)                                                           \
  __HEDDLE_BOTH T __vi##name##_##kind##_relu(T __a, T __b) {                                       \
    return __heddle_max_##kind(__heddle_##name##_##kind(__a, __b), 0);                             \
  }                                                                                                \
  __HEDDLE_BOTH T __vi##name##3_##kind##_relu(T __a, T __b, T __c) {                               \
    return __heddle_max_##kind(__vi##name##3_##kind(__a, __b, __c), 0);                            \
  }                                                                                                \
  __HEDDLE_BOTH T __viadd##name##_##kind##_relu(T __a, T __b, T __c) {                             \
    return __heddle_max_##kind(__viadd##name##_##kind(__a, __b, __c), 0);                          \
  }
__HEDDLE_DPX_RELU(min, s32, int) __HEDDLE_DPX_RELU(min, s16x2, unsigned)
__HEDDLE_DPX_RELU(max, s32, int) __HEDDLE_DPX_RELU(max, s16x2, unsigned)
