/* The functions that read textures. */
#pragma once

#include "references.h"
#include "sampling.h"

/* Each function has two forms for objects, and one for references of its `type`. The last argument
   gives the channels of `__image`. */
#define __HEDDLE_FETCH(name, type, Result, parameters, arguments, ...)                             \
  template <class __T>                                                                             \
  __HEDDLE_DEVICE __T name(cudaTextureObject_t __object, __HEDDLE_LIST parameters) {               \
    using namespace __heddle_sampling;                                                             \
    const void *__image = (const void *)__object;                                                  \
    return __as<__T>(__VA_ARGS__);                                                                 \
  }                                                                                                \
  template <class __T>                                                                             \
  __HEDDLE_DEVICE void name(__T *__to, cudaTextureObject_t __object, __HEDDLE_LIST parameters) {   \
    *__to = name<__T>(__object, __HEDDLE_LIST arguments);                                          \
  }                                                                                                \
  template <class __T, cudaTextureReadMode __mode,                                                 \
            class __R = typename __heddle_sampling::Result<__T, __mode>::__type>                   \
  __HEDDLE_DEVICE __R name(__heddle_references::texture<__T, cudaTextureType##type, __mode> __from,\
                           __HEDDLE_LIST parameters) {                                             \
    return name<__R>(__heddle_references::__handle(__from), __HEDDLE_LIST arguments);              \
  }

/* The plain function for a type of texture, and those that choose a level. `step` turns `__dx` or
   `__dy` into a step within the image. */
#define __HEDDLE_FETCHES(type, Gradient, step, parameters, arguments, ...)                         \
  __HEDDLE_FETCH(tex##type, type, __fetched, parameters, arguments, (__VA_ARGS__).__read(__image)) \
  __HEDDLE_FETCH(tex##type##Lod, type, __fetched, (__HEDDLE_LIST parameters, float __level),       \
                 (__HEDDLE_LIST arguments, __level), __read_level(__image, __VA_ARGS__, __level))  \
  __HEDDLE_FETCH(tex##type##Grad, type, __fetched,                                                 \
                 (__HEDDLE_LIST parameters, Gradient __dx, Gradient __dy),                         \
                 (__HEDDLE_LIST arguments, __dx, __dy),                                            \
                 __read_steps(__image, __VA_ARGS__, step(__dx), step(__dy)))
#define __HEDDLE_CUBE_STEP(change) __step_on_cube({__x, __y, __z}, change)

__HEDDLE_FETCH(tex1Dfetch, 1D, __fetched, (int __x), (__x), __fetch(__image, __x))
__HEDDLE_FETCH(tex2Dgather, 2D, __gathered, (float __x, float __y, int __channel = 0),
               (__x, __y, __channel), __gather(__image, __x, __y, __channel))

__HEDDLE_FETCHES(1D, float, __step, (float __x), (__x), __place<1>{0, __x})
__HEDDLE_FETCHES(2D, float2, __step, (float __x, float __y), (__x, __y), __place<2>{0, __x, __y})
__HEDDLE_FETCHES(3D, float4, __step, (float __x, float __y, float __z), (__x, __y, __z),
                 __place<3>{0, __x, __y, __z})
__HEDDLE_FETCHES(1DLayered, float, __step, (float __x, int __layer), (__x, __layer),
                 __place<1>{__layer, __x})
__HEDDLE_FETCHES(2DLayered, float2, __step, (float __x, float __y, int __layer),
                 (__x, __y, __layer), __place<2>{__layer, __x, __y})
__HEDDLE_FETCHES(Cubemap, float4, __HEDDLE_CUBE_STEP, (float __x, float __y, float __z),
                 (__x, __y, __z), __on_cube(__image, {__x, __y, __z}, 0))
__HEDDLE_FETCHES(CubemapLayered, float4, __HEDDLE_CUBE_STEP,
                 (float __x, float __y, float __z, int __layer), (__x, __y, __z, __layer),
                 __on_cube(__image, {__x, __y, __z}, __layer))
