/* What CUDA's texture functions add to the primitives: cube faces, mipmap levels and C++ types. */
#pragma once

#include "primitives.h"

namespace __heddle_sampling {

/* Red, green, blue and alpha: integers, or the bits of floats. */
struct __channels {
  int __bits[4];
};

#define __HEDDLE_READ(lookup, ...)                                                                 \
  (__channels{{__heddle_image_read_##lookup##_r(__image, 0, __VA_ARGS__),                          \
               __heddle_image_read_##lookup##_g(__image, 0, __VA_ARGS__),                          \
               __heddle_image_read_##lookup##_b(__image, 0, __VA_ARGS__),                          \
               __heddle_image_read_##lookup##_a(__image, 0, __VA_ARGS__)}})

/* A place in an image of so many axes. Each kind of fetch has a function that makes one. */
template <int __axes> struct __place {
  int __layer;
  float __x, __y, __z;

  __device__ __HEDDLE_INLINE __channels __read(const void *__image) const {
    if (__axes == 1) return __HEDDLE_READ(1d_f32, __layer, __x);
    if (__axes == 2) return __HEDDLE_READ(2d_f32, __layer, __x, __y);
    return __HEDDLE_READ(3d_f32, __layer, __x, __y, __z);
  }
};

__HEDDLE_DEVICE __channels __fetch(const void *__image, int __x) {
  return __HEDDLE_READ(1d_i32, 0, __x);
}

__HEDDLE_DEVICE int __choose(__channels __all, int __channel) {
  const int *__bits = __all.__bits;
  return __channel == 0   ? __bits[0]
         : __channel == 1 ? __bits[1]
         : __channel == 2 ? __bits[2]
                          : __bits[3];
}

/* The texels go round from the first column of the second row. */
__HEDDLE_DEVICE __channels __gather(const void *__image, float __x, float __y, int __channel) {
  return {{__choose(__HEDDLE_READ(2d_corner2, 0, __x, __y), __channel),
           __choose(__HEDDLE_READ(2d_corner3, 0, __x, __y), __channel),
           __choose(__HEDDLE_READ(2d_corner1, 0, __x, __y), __channel),
           __choose(__HEDDLE_READ(2d_corner0, 0, __x, __y), __channel)}};
}

/* Mipmaps */

/* A NaN gives `__least`. */
__HEDDLE_DEVICE float __between(float __value, float __least, float __greatest) {
  return __builtin_fminf(__builtin_fmaxf(__value, __least), __greatest);
}

__HEDDLE_DEVICE int __blend(int __a, int __b, float __share) {
  float __first = __int_as_float(__a), __second = __int_as_float(__b);
  return __float_as_int(__builtin_fmaf(__share, __second, (1 - __share) * __first));
}

/* Two levels are blended with weights that are multiples of 1/256. */
template <int __axes>
__HEDDLE_DEVICE __channels __read_level(const void *__image, __place<__axes> __at, float __level) {
  __level = __between(__level + __heddle_image_level_bias(__image),
                      __heddle_image_least_level(__image), __heddle_image_greatest_level(__image));
  __level = __between(__level, 0, __heddle_image_levels(__image) - 1);
  int __steps = __heddle_image_blends_levels(__image) ? int(__level * 256 + 0.5f)
                                                      : int(__level + 0.5f) << 8;
  __channels __all = __at.__read(__heddle_image_level(__image, __steps >> 8));
  if (!(__steps & 255)) return __all;
  __channels __next = __at.__read(__heddle_image_level(__image, (__steps >> 8) + 1));
  float __share = (__steps & 255) / 256.0f;
  const int *__a = __all.__bits, *__b = __next.__bits;
  return {{__blend(__a[0], __b[0], __share), __blend(__a[1], __b[1], __share),
           __blend(__a[2], __b[2], __share), __blend(__a[3], __b[3], __share)}};
}

/* The square of a step's length in texels. */
__HEDDLE_DEVICE float __square(const void *__image, float3 __step) {
  float __x = __step.x * __heddle_image_width(__image),
        __y = __step.y * __heddle_image_height(__image),
        __z = __step.z * __heddle_image_depth(__image);
  return __x * __x + __y * __y + __z * __z;
}

/* Takes the level in which the longer of two steps covers one texel. */
template <int __axes>
__HEDDLE_DEVICE __channels __read_steps(const void *__image, __place<__axes> __at, float3 __a,
                                        float3 __b) {
  float __longer = __builtin_fmaxf(__square(__image, __a), __square(__image, __b));
  return __read_level(__image, __at, 0.5f * log2f(__longer));
}

__HEDDLE_DEVICE float3 __step(float __along) { return {__along, 0, 0}; }
__HEDDLE_DEVICE float3 __step(float2 __along) { return {__along.x, __along.y, 0}; }
__HEDDLE_DEVICE float3 __step(float4 __along) { return {__along.x, __along.y, __along.z}; }

/* Cubemaps */

/* The faces are +x, -x, +y, -y, +z and -z. */
__HEDDLE_DEVICE int __face(float3 __to) {
  float __x = __builtin_fabsf(__to.x), __y = __builtin_fabsf(__to.y), __z = __builtin_fabsf(__to.z);
  return __z >= __x && __z >= __y ? 4 + (__to.z < 0) : __y >= __x ? 2 + (__to.y < 0) : __to.x < 0;
}

/* A vector's parts along a face's rows, along its columns, and towards it. */
__HEDDLE_DEVICE float3 __seen_from(int __face, float3 __v) {
  float __sign = __face & 1 ? -1 : 1;
  bool __is_x = __face < 2, __is_y = __face >> 1 == 1;
  return {__is_x ? -__sign * __v.z : __is_y ? __v.x : __sign * __v.x,
          __is_y ? __sign * __v.z : -__v.y, __sign * (__is_x ? __v.x : __is_y ? __v.y : __v.z)};
}

__HEDDLE_DEVICE __place<2> __on_cube(const void *__image, float3 __to, int __layer) {
  float3 __seen = __seen_from(__face(__to), __to);
  __layer = max(0, min(__layer, __heddle_image_depth(__image) / 6 - 1));
  return {6 * __layer + __face(__to), (__seen.x / __seen.z + 1) / 2, (__seen.y / __seen.z + 1) / 2};
}

/* How far the place on a face moves with a small change of direction. */
__HEDDLE_DEVICE float3 __step_on_cube(float3 __to, float4 __change) {
  float3 __seen = __seen_from(__face(__to), __to),
         __by = __seen_from(__face(__to), __step(__change));
  float __scale = 0.5f / (__seen.z * __seen.z);
  return {(__by.x * __seen.z - __seen.x * __by.z) * __scale,
          (__by.y * __seen.z - __seen.y * __by.z) * __scale, 0};
}

/* Types */

/* The type and the number of an element's channels. */
template <class __T, class = void> struct __element {
  typedef __T __channel;
  static constexpr int __count = 1;
};
template <class __T> struct __element<__T, decltype(void(__T::x))> {
  typedef decltype(__T::x) __channel;
  static constexpr int __count = sizeof(__T) / sizeof(__channel);
};

template <class __T> __HEDDLE_DEVICE __T __from_bits(int __bits) {
  return __is_same(__T, float) ? __T(__int_as_float(__bits)) : __T(__bits);
}

template <class __T> __HEDDLE_DEVICE __T __as(__channels __all) {
  typedef typename __element<__T>::__channel __C;
  static_assert(__is_arithmetic(__C) && sizeof(__C) <= 4 && __element<__T>::__count != 3,
                "a texel has 1, 2 or 4 channels, which are floats or integers of up to 32 bits");
  const int *__bits = __all.__bits;
  __C __parts[] = {__from_bits<__C>(__bits[0]), __from_bits<__C>(__bits[1]),
                   __from_bits<__C>(__bits[2]), __from_bits<__C>(__bits[3])};
  __remove_cv(__T) __value;
  __builtin_memcpy(&__value, __parts, sizeof __value);
  return __value;
}

/* What a fetch through a reference gives. */
template <class __T, cudaTextureReadMode, int = __is_class(__T) * __element<__T>::__count>
struct __fetched {
  typedef __T __type;
};
#define __HEDDLE_PROMOTED(count, Floats)                                                           \
  template <class __T> struct __fetched<__T, cudaReadModeNormalizedFloat, count> {                 \
    typedef Floats __type;                                                                         \
  };
__HEDDLE_PROMOTED(0, float) __HEDDLE_PROMOTED(1, float1) __HEDDLE_PROMOTED(2, float2)
__HEDDLE_PROMOTED(4, float4)

/* Four of a type of channel. Only the types of these functions are used. */
__device__ char4 __four(char), __four(signed char);
__device__ uchar4 __four(unsigned char);
__device__ short4 __four(short);
__device__ ushort4 __four(unsigned short);
__device__ int4 __four(int);
__device__ uint4 __four(unsigned);
__device__ float4 __four(float);

template <class __T, cudaTextureReadMode __mode> struct __gathered {
  typedef typename __element<typename __fetched<__T, __mode>::__type>::__channel __channel;
  typedef decltype(__four(__channel())) __type;
};

} // namespace __heddle_sampling
