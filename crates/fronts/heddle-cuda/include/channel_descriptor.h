/* The format of an array's elements, from their C++ type. */
#pragma once

#include "cuda_runtime_api.h"

#ifdef __cplusplus
template <class T> inline cudaChannelFormatDesc cudaCreateChannelDesc() {
  return cudaCreateChannelDesc(0, 0, 0, 0, cudaChannelFormatKindNone);
}

#define __HEDDLE_CHANNEL(T, kind, x, y, zw)                                                        \
  template <> inline cudaChannelFormatDesc cudaCreateChannelDesc<T>() {                            \
    return cudaCreateChannelDesc(x, y, zw, zw, cudaChannelFormatKind##kind);                       \
  }
#define __HEDDLE_CHANNELS(T, name, kind, bits)                                                     \
  __HEDDLE_CHANNEL(T, kind, bits, 0, 0)                                                            \
  __HEDDLE_CHANNEL(name##1, kind, bits, 0, 0)                                                      \
  __HEDDLE_CHANNEL(name##2, kind, bits, bits, 0)                                                   \
  __HEDDLE_CHANNEL(name##4, kind, bits, bits, bits)

#ifdef __CHAR_UNSIGNED__
__HEDDLE_CHANNEL(char, Unsigned, 8, 0, 0)
#else
__HEDDLE_CHANNEL(char, Signed, 8, 0, 0)
#endif
__HEDDLE_CHANNELS(signed char, char, Signed, 8)
__HEDDLE_CHANNELS(unsigned char, uchar, Unsigned, 8)
__HEDDLE_CHANNELS(short, short, Signed, 16)
__HEDDLE_CHANNELS(unsigned short, ushort, Unsigned, 16)
__HEDDLE_CHANNELS(int, int, Signed, 32)
__HEDDLE_CHANNELS(unsigned, uint, Unsigned, 32)
__HEDDLE_CHANNELS(float, float, Float, 32)

#define __HEDDLE_HALVES(suffix, y, zw)                                                             \
  inline cudaChannelFormatDesc cudaCreateChannelDescHalf##suffix() {                               \
    return cudaCreateChannelDesc(16, y, zw, zw, cudaChannelFormatKindFloat);                       \
  }
__HEDDLE_HALVES(, 0, 0)
__HEDDLE_HALVES(1, 0, 0)
__HEDDLE_HALVES(2, 16, 0)
__HEDDLE_HALVES(4, 16, 16)

/* The normalized kinds come in threes, of one, two and four channels, with 8 bits and then 16. */
template <cudaChannelFormatKind __kind> inline cudaChannelFormatDesc cudaCreateChannelDesc() {
  int __place = __kind - cudaChannelFormatKindUnsignedNormalized8X1;
  if (__place < 0 || __kind > cudaChannelFormatKindSignedNormalized16X4)
    return cudaCreateChannelDesc(0, 0, 0, 0, __kind);
  int __x = __place / 3 % 2 ? 16 : 8, __zw = __place % 3 == 2 ? __x : 0;
  return cudaCreateChannelDesc(__x, __place % 3 ? __x : 0, __zw, __zw, __kind);
}
#endif
