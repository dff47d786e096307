/* The functions that read and write surfaces. They count x in bytes, and convert nothing. */
#pragma once

#include "primitives.h"
#include "references.h"

namespace __heddle_surfaces {

/* Where an access goes, after its boundary mode has been applied. */
struct __access {
  char *__address;
  bool __is_inside;
};

__HEDDLE_DEVICE __access __locate(cudaSurfaceObject_t __object, int __bytes,
                                  cudaSurfaceBoundaryMode __mode, int __x, int __y, int __z) {
  const void *__image = (const void *)__object;
  int __last_x = __heddle_image_width(__image) * __heddle_image_texel_bytes(__image) - __bytes;
  int __height = __heddle_image_height(__image), __depth = __heddle_image_depth(__image);
  bool __is_inside = __last_x >= 0;
  if (__mode == cudaBoundaryModeClamp) {
    __x = max(0, min(__x, __last_x));
    __y = max(0, min(__y, __height - 1));
    __z = max(0, min(__z, __depth - 1));
  } else {
    __is_inside &= (unsigned(__x) <= unsigned(__last_x)) & (unsigned(__y) < unsigned(__height)) &
                   (unsigned(__z) < unsigned(__depth));
  }
  if (__mode == cudaBoundaryModeTrap && !__is_inside) __trap();
  long __row = __z * __heddle_image_slice_pitch(__image) + __y * __heddle_image_row_pitch(__image);
  return {(char *)__heddle_image_texels(__image) + __row + __x, __is_inside};
}

template <class __T> __HEDDLE_DEVICE __T __read(__access __at) {
  __T __value = __T();
  if (__at.__is_inside) __value = *(const __T *)__at.__address;
  return __value;
}

template <class __T> __HEDDLE_DEVICE void __write(__access __at, __T __value) {
  if (__at.__is_inside) *(__T *)__at.__address = __value;
}

} // namespace __heddle_surfaces

#define __HEDDLE_BOUNDARY cudaSurfaceBoundaryMode __mode = cudaBoundaryModeTrap

/* The three functions on one kind of `Surface`, whose `handle` an expression gives. The last
   arguments are x, y and the slice. */
#define __HEDDLE_SURFACE_FORMS(type, Surface, handle, parameters, ...)                             \
  template <class __T>                                                                             \
  __HEDDLE_DEVICE __T surf##type##read(__HEDDLE_LIST Surface __surface, __HEDDLE_LIST parameters,  \
                                       __HEDDLE_BOUNDARY) {                                        \
    using namespace __heddle_surfaces;                                                             \
    return __read<__T>(__locate(handle, sizeof(__T), __mode, __VA_ARGS__));                        \
  }                                                                                                \
  template <class __T>                                                                             \
  __HEDDLE_DEVICE void surf##type##read(__T *__to, __HEDDLE_LIST Surface __surface,                \
                                        __HEDDLE_LIST parameters, __HEDDLE_BOUNDARY) {             \
    using namespace __heddle_surfaces;                                                             \
    *__to = __read<__T>(__locate(handle, sizeof(__T), __mode, __VA_ARGS__));                       \
  }                                                                                                \
  template <class __T>                                                                             \
  __HEDDLE_DEVICE void surf##type##write(__T __value, __HEDDLE_LIST Surface __surface,             \
                                         __HEDDLE_LIST parameters, __HEDDLE_BOUNDARY) {            \
    using namespace __heddle_surfaces;                                                             \
    __write(__locate(handle, sizeof(__T), __mode, __VA_ARGS__), __value);                          \
  }
#define __HEDDLE_SURFACE(type, ...)                                                                \
  __HEDDLE_SURFACE_FORMS(type, (cudaSurfaceObject_t), __surface, __VA_ARGS__)                      \
  __HEDDLE_SURFACE_FORMS(type, (__heddle_references::surface<void, cudaSurfaceType##type>),        \
                         __heddle_references::__handle(__surface), __VA_ARGS__)

__HEDDLE_SURFACE(1D, (int __x), __x, 0, 0)
__HEDDLE_SURFACE(2D, (int __x, int __y), __x, __y, 0)
__HEDDLE_SURFACE(3D, (int __x, int __y, int __z), __x, __y, __z)
__HEDDLE_SURFACE(1DLayered, (int __x, int __layer), __x, 0, __layer)
__HEDDLE_SURFACE(2DLayered, (int __x, int __y, int __layer), __x, __y, __layer)
__HEDDLE_SURFACE(Cubemap, (int __x, int __y, int __face), __x, __y, __face)
__HEDDLE_SURFACE(CubemapLayered, (int __x, int __y, int __layer_face), __x, __y, __layer_face)
