/* The compiler calls these to multiply and divide _Complex numbers, as std::complex does. They
   treat infinities as Annex G of the C standard asks. */
#pragma once

/* An infinite part becomes 1 and any other 0, with its sign. */
template <class __T> __HEDDLE_DEVICE __T __heddle_direction(__T __part) {
  return copysign(__T(isinf(__part)), __part);
}

/* Readies the operand (a, b) for a second try at a product that came out as two NaNs. */
template <class __T> __HEDDLE_DEVICE void __heddle_tame(__T &__a, __T &__b) {
  bool __infinite = isinf(__a) || isinf(__b);
  __a = __infinite || isnan(__a) ? __heddle_direction(__a) : __a;
  __b = __infinite || isnan(__b) ? __heddle_direction(__b) : __b;
}

template <class __Complex, class __T>
__HEDDLE_DEVICE __Complex __heddle_multiply(__T __a, __T __b, __T __c, __T __d) {
  __T __x = __a * __c - __b * __d, __y = __a * __d + __b * __c;
  if (!isnan(__x) || !isnan(__y)) return {__x, __y};
  bool __infinite = isinf(__a) || isinf(__b) || isinf(__c) || isinf(__d) || isinf(__a * __c) ||
                    isinf(__b * __d) || isinf(__a * __d) || isinf(__b * __c);
  if (!__infinite) return {__x, __y};
  __heddle_tame(__a, __b), __heddle_tame(__c, __d);
  return {__builtin_inff() * (__a * __c - __b * __d), __builtin_inff() * (__a * __d + __b * __c)};
}

template <class __Complex, class __T>
__HEDDLE_DEVICE __Complex __heddle_divide(__T __a, __T __b, __T __c, __T __d) {
  /* The divisor is scaled so that its square neither overflows nor underflows. */
  __T __size = fmax(fabs(__c), fabs(__d));
  int __scale = isfinite(__size) && __size != 0 ? -ilogb(__size) : 0;
  __c = scalbn(__c, __scale), __d = scalbn(__d, __scale);
  __T __square = __c * __c + __d * __d;
  __T __x = scalbn((__a * __c + __b * __d) / __square, __scale);
  __T __y = scalbn((__b * __c - __a * __d) / __square, __scale);
  if (!isnan(__x) || !isnan(__y)) return {__x, __y};

  __T __factor = __builtin_inff();
  if (__square == 0) return {copysign(__factor, __c) * __a, copysign(__factor, __c) * __b};
  if ((isinf(__a) || isinf(__b)) && isfinite(__square)) __heddle_tame(__a, __b);
  else if (isinf(__size) && isfinite(__a) && isfinite(__b)) __heddle_tame(__c, __d), __factor = 0;
  else return {__x, __y};
  return {__factor * (__a * __c + __b * __d), __factor * (__b * __c - __a * __d)};
}

#define __HEDDLE_COMPLEX_CALL(name, T, function)                                                   \
  extern "C" __device__ __inline__ __attribute__((nodebug)) _Complex T name(T __a, T __b, T __c, T __d) { \
    return function<_Complex T>(__a, __b, __c, __d);                                               \
  }
__HEDDLE_COMPLEX_CALL(__mulsc3, float, __heddle_multiply)
__HEDDLE_COMPLEX_CALL(__muldc3, double, __heddle_multiply)
__HEDDLE_COMPLEX_CALL(__divsc3, float, __heddle_divide)
__HEDDLE_COMPLEX_CALL(__divdc3, double, __heddle_divide)
