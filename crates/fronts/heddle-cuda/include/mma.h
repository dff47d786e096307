/* nvcuda::wmma: matrix products that a warp makes together. */
#ifndef __CUDA_MMA_H__
#define __CUDA_MMA_H__
#pragma GCC system_header

#include "cuda_bf16.h"

#if defined(__cplusplus) && defined(__CUDA__)
#include "heddle/tiles.h"

namespace nvcuda {
namespace wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };
namespace precision {
struct tf32;
}

/* What a type is stored as, and the sums and shapes that it has as a factor. */
template <class __T> struct helper_traits {
  typedef __T element_type, storage_element_type, fill_argument_type;
};
template <> struct helper_traits<precision::tf32> {
  typedef precision::tf32 element_type;
  typedef float storage_element_type, fill_argument_type;
};

template <class __T> constexpr bool __is_factor(int __m, int __n, int __k) {
  return __is_same(__T, double)            ? __m == 8 && __n == 8 && __k == 4
         : __is_same(__T, precision::tf32) ? __m == 16 && __n == 16 && __k == 8
                                           : (__is_same(__T, __half) || __is_same(__T, __nv_bfloat16) ||
                                              __is_same(__T, signed char) || __is_same(__T, unsigned char)) &&
                                                 __m * __n == 256 && __m >= 8 && __n >= 8 && __k == 16;
}
template <class __T, class __Sum> constexpr bool __sums_in() {
  return __is_same(__T, double) ? __is_same(__Sum, double)
         : __is_same(__T, signed char) || __is_same(__T, unsigned char)
             ? __is_same(__Sum, int)
             : __is_same(__Sum, float) || (__is_same(__T, __half) && __is_same(__Sum, __half));
}
template <class __Sum> constexpr bool __is_sum(int __m, int __n, int __k) {
  return __is_same(__Sum, double)
             ? __is_factor<double>(__m, __n, __k)
             : (__is_same(__Sum, float) && __is_factor<precision::tf32>(__m, __n, __k)) ||
                   ((__sums_in<__half, __Sum>() || __is_same(__Sum, int)) && __is_factor<__half>(__m, __n, __k));
}

template <class __T, int __rows, int __columns, class __Layout> struct __fragment : helper_traits<__T> {
  typedef __heddle::__tile<__rows, __columns, __is_same(__Layout, col_major)> __tile;
  enum { num_elements = __tile::__elements, num_storage_elements = num_elements };
  typename helper_traits<__T>::storage_element_type x[num_elements];
};

template <class __Use, int __m, int __n, int __k, class __T, class __Layout = void> struct fragment;

template <int __m, int __n, int __k, class __T, class __Layout>
struct fragment<matrix_a, __m, __n, __k, __T, __Layout> : __fragment<__T, __m, __k, __Layout> {
  static_assert(__is_factor<__T>(__m, __n, __k), "no matrix_a has this shape and type");
  static_assert(__is_same(__Layout, row_major) || __is_same(__Layout, col_major), "a factor needs a layout");
};
template <int __m, int __n, int __k, class __T, class __Layout>
struct fragment<matrix_b, __m, __n, __k, __T, __Layout> : __fragment<__T, __k, __n, __Layout> {
  static_assert(__is_factor<__T>(__m, __n, __k), "no matrix_b has this shape and type");
  static_assert(__is_same(__Layout, row_major) || __is_same(__Layout, col_major), "a factor needs a layout");
};
template <int __m, int __n, int __k, class __T>
struct fragment<accumulator, __m, __n, __k, __T> : __fragment<__T, __m, __n, void> {
  static_assert(__is_sum<__T>(__m, __n, __k), "no accumulator has this shape and type");
};

/* Rounds to the nearest, and ties away from zero. */
__HEDDLE_DEVICE float __float_to_tf32(float __x) {
  unsigned __bits = (__heddle_bits<unsigned>(__x) + 0x1000) & __heddle::__tf32_bits;
  return __heddle_bits<float>(__x != __x ? 0x7fffe000 : __bits);
}

template <class __T, int __rows, int __columns, class __Layout>
__HEDDLE_DEVICE void fill_fragment(__fragment<__T, __rows, __columns, __Layout> &__f,
                                   const typename helper_traits<__T>::fill_argument_type &__value) {
#pragma unroll
  for (int __i = 0; __i < __f.num_elements; __i++) __f.x[__i] = __value;
}

/* The warp's accesses before a load or a store are ordered with it, and so are those after it. */
template <class __F, class __T>
__HEDDLE_DEVICE void __load(__F &__f, const __T *__from, unsigned __ldm, bool __by_columns) {
  __syncwarp();
#pragma unroll
  for (int __i = 0; __i < __F::num_elements; __i++)
    __f.x[__i] = *__F::__tile::__address(__from, __i, __ldm, __by_columns);
  __syncwarp();
}
template <class __F, class __T>
__HEDDLE_DEVICE void __store(__T *__to, const __F &__f, unsigned __ldm, bool __by_columns) {
  __syncwarp();
#pragma unroll
  for (int __i = 0; __i < __F::num_elements; __i++)
    *__F::__tile::__address(__to, __i, __ldm, __by_columns) = __f.x[__i];
  __syncwarp();
}

template <class __Use, int __m, int __n, int __k, class __T, class __Layout>
__HEDDLE_DEVICE void load_matrix_sync(fragment<__Use, __m, __n, __k, __T, __Layout> &__f,
                                      const typename helper_traits<__T>::storage_element_type *__from,
                                      unsigned __ldm) {
  static_assert(!__is_same(__Use, accumulator), "loading an accumulator needs a layout");
  wmma::__load(__f, __from, __ldm, __is_same(__Layout, col_major));
}

template <int __m, int __n, int __k, class __T>
__HEDDLE_DEVICE void load_matrix_sync(fragment<accumulator, __m, __n, __k, __T> &__f,
                                      const typename helper_traits<__T>::storage_element_type *__from,
                                      unsigned __ldm, layout_t __layout) {
  wmma::__load(__f, __from, __ldm, __layout == mem_col_major);
}

template <int __m, int __n, int __k, class __T>
__HEDDLE_DEVICE void store_matrix_sync(typename helper_traits<__T>::storage_element_type *__to,
                                       const fragment<accumulator, __m, __n, __k, __T> &__f,
                                       unsigned __ldm, layout_t __layout) {
  wmma::__store(__to, __f, __ldm, __layout == mem_col_major);
}

template <int __m, int __n, int __k, class __D, class __T, class __LayoutA, class __LayoutB, class __C>
__HEDDLE_DEVICE void mma_sync(fragment<accumulator, __m, __n, __k, __D> &__d,
                              const fragment<matrix_a, __m, __n, __k, __T, __LayoutA> &__a,
                              const fragment<matrix_b, __m, __n, __k, __T, __LayoutB> &__b,
                              const fragment<accumulator, __m, __n, __k, __C> &__c, bool __satf = false) {
  static_assert(__sums_in<__T, __D>() && __sums_in<__T, __C>(), "the accumulators do not suit the factors");
  __heddle::__multiply(__d, __a, __b, __c, __satf);
}

} // namespace wmma
} // namespace nvcuda

#endif
#endif
