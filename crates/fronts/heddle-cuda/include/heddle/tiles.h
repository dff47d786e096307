/* How a warp holds the tiles of mma.h, and how it multiplies them. */
#pragma once

namespace __heddle {

constexpr unsigned __tf32_bits = 0xffffe000;

/* A tile is made of lines: its rows, or its columns if `__transposed`. Neighbouring lanes run along
   a line, so that they load and store it as one vector. Each lane has neighbouring lines. */
template <int __rows, int __columns, bool __transposed> struct __tile {
  enum { __length = __transposed ? __rows : __columns, __elements = __rows * __columns / 32 };

  /* An element's place is its lane, plus 32 times its index there. */
  static constexpr int __line(int __place) { return __place % 32 / __length * __elements + __place / 32; }
  static constexpr int __row(int __place) { return __transposed ? __place % __length : __line(__place); }
  static constexpr int __column(int __place) { return __transposed ? __line(__place) : __place % __length; }

  template <class __T>
  __HEDDLE_DEVICE __T *__address(__T *__start, int __index, size_t __ldm, bool __by_columns) {
    size_t __line_step = __by_columns == __transposed ? __ldm : 1;
    size_t __lane_step = __by_columns == __transposed ? 1 : __ldm;
    size_t __lane = __heddle_local_linear_id() & 31;
    return __start + __lane / __length * __elements * __line_step + __lane % __length * __lane_step +
           __index * __line_step;
  }
};

/* The bit of a sum's place that stands for this bit of a row or of a column. The other is zero. */
template <class __Sum> constexpr int __sum_bit(int __row, int __column, int __bit = 0) {
  return __Sum::__row(1 << __bit) == __row && __Sum::__column(1 << __bit) == __column
             ? __bit
             : __sum_bit<__Sum>(__row, __column, __bit + 1);
}

/* The digit for a bit of a factor's place, as heddle_ir::Factor defines it. */
template <class __Sum> constexpr int __digit(bool __is_first, int __row, int __column) {
  return (__is_first ? __column : __row) ? 0xa + __builtin_ctz(__row | __column)
                                         : 1 + __sum_bit<__Sum>(__row, __column);
}
template <class __Factor, class __Sum> constexpr unsigned long long __digits(bool __is_first, int __place = 1) {
  return __place == 32 * __Factor::__elements
             ? 0
             : __digits<__Factor, __Sum>(__is_first, 2 * __place) << 4 |
                   __digit<__Sum>(__is_first, __Factor::__row(__place), __Factor::__column(__place));
}

/* What a factor's element is multiplied as. The only floats among them are tf32. */
__HEDDLE_DEVICE float __factor(__half __x) { return __half2float(__x); }
__HEDDLE_DEVICE float __factor(__nv_bfloat16 __x) { return __bfloat162float(__x); }
__HEDDLE_DEVICE float __factor(float __x) { return __heddle_bits<float>(__heddle_bits<unsigned>(__x) & __tf32_bits); }
__HEDDLE_DEVICE float __factor(signed char __x) { return __x; }
__HEDDLE_DEVICE float __factor(unsigned char __x) { return __x; }
__HEDDLE_DEVICE double __factor(double __x) { return __x; }

/* What the terms are added to. Those of bytes have an exact sum as floats, which an integer joins afterwards. */
__HEDDLE_DEVICE float __start(__half __c) { return __half2float(__c); }
__HEDDLE_DEVICE float __start(float __c) { return __c; }
__HEDDLE_DEVICE float __start(int) { return 0; }
__HEDDLE_DEVICE double __start(double __c) { return __c; }

template <class __T> __HEDDLE_DEVICE __T __finite(__T __x, __T __most) {
  return __x != __x ? 0 : __x > __most ? __most : __x < -__most ? -__most : __x;
}
template <class __C> __HEDDLE_DEVICE void __finish(__half &__d, float __sum, __C, bool __satf) {
  __d = __float2half(__satf ? __finite(__sum, 65504.0f) : __sum);
}
template <class __C> __HEDDLE_DEVICE void __finish(float &__d, float __sum, __C, bool __satf) {
  __d = __satf ? __finite(__sum, __FLT_MAX__) : __sum;
}
__HEDDLE_DEVICE void __finish(double &__d, double __sum, double, bool __satf) {
  __d = __satf ? __finite(__sum, __DBL_MAX__) : __sum;
}
__HEDDLE_DEVICE void __finish(int &__d, float __sum, int __c, bool __satf) {
  __d = __satf ? __builtin_elementwise_add_sat(__c, (int)__sum) : (int)((unsigned)__c + (int)__sum);
}

template <unsigned long long __first, unsigned long long __second>
__HEDDLE_DEVICE __heddle_float8 __product(__heddle_float16 __a, __heddle_float16 __b, __heddle_float8 __c) {
  return __heddle_warp_product_f32(__first, __second, __a, __b, __c);
}
template <unsigned long long __first, unsigned long long __second>
__HEDDLE_DEVICE __heddle_double8 __product(__heddle_double16 __a, __heddle_double16 __b, __heddle_double8 __c) {
  return __heddle_warp_product_f64(__first, __second, __a, __b, __c);
}

template <class __D, class __A, class __B, class __C>
__HEDDLE_DEVICE void __multiply(__D &__d, const __A &__a, const __B &__b, const __C &__c, bool __satf) {
  typedef decltype(__heddle::__factor(__a.x[0])) __Real;
  __Real __attribute__((ext_vector_type(16))) __first = 0, __second = 0;
  __Real __attribute__((ext_vector_type(8))) __sums = 0;
#pragma unroll
  for (int __i = 0; __i < __A::num_elements; __i++) __first[__i] = __heddle::__factor(__a.x[__i]);
#pragma unroll
  for (int __i = 0; __i < __B::num_elements; __i++) __second[__i] = __heddle::__factor(__b.x[__i]);
#pragma unroll
  for (int __i = 0; __i < __C::num_elements; __i++) __sums[__i] = __heddle::__start(__c.x[__i]);
  __sums = __product<__digits<typename __A::__tile, typename __C::__tile>(true),
                     __digits<typename __B::__tile, typename __C::__tile>(false)>(__first, __second, __sums);
#pragma unroll
  for (int __i = 0; __i < __D::num_elements; __i++) __heddle::__finish(__d.x[__i], __sums[__i], __c.x[__i], __satf);
}

} // namespace __heddle
