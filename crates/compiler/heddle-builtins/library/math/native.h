// The `native_` functions, which give up subnormal numbers, huge angles and a few bits for speed,
// and the `half_` functions, which must keep their full range and so are the precise ones.
#pragma once

#include "power.h"
#include "trigonometric.h"

inline NearOne<float> native_near_one(float x) {
  return with_special_cases(near_one_from_normal(x), x);
}

inline Angle<float> native_angle(float x) {
  float sum = multiply_add(x, 0.63661977f, rounder<float>), n = sum - rounder<float>;
  return {bits(sum), multiply_add(n, -0x1.fb5444p-12f, multiply_add(n, -0x1.92p0f, x))};
}

namespace cl {

float native_exp2(float x) { return short_exp2(within(x, -127, 128)); }
float native_exp(float x) { return native_exp2(x * log2e<float>); }
float native_exp10(float x) { return native_exp2(x * 3.32192809f); }
float native_log(float x) { return natural_log(native_near_one(x)); }
float native_log2(float x) { return binary_log(native_near_one(x)); }
float native_log10(float x) { return decimal_log(native_near_one(x)); }
float native_powr(float x, float y) { return native_exp2(y * native_log2(x)); }
float native_sin(float x) { return native_angle(x).sine(); }
float native_cos(float x) { return native_angle(x).cosine(); }
float native_tan(float x) { return native_angle(x).tangent(); }
float native_sqrt(float x) { return square_root(x); }
float native_rsqrt(float x) { return rsqrt(x); }
float native_recip(float x) { return 1 / x; }
float native_divide(float x, float y) { return x / y; }

float half_exp(float x) { return Exponential<float>::exp(x); }
float half_exp2(float x) { return Exponential<float>::exp2(x); }
float half_exp10(float x) { return Exponential<float>::exp10(x); }
float half_log(float x) { return Logarithm<float>::log(x); }
float half_log2(float x) { return Logarithm<float>::log2(x); }
float half_log10(float x) { return Logarithm<float>::log10(x); }
float half_powr(float x, float y) { return Power<float>::powr(x, y); }
float half_sin(float x) { return Trigonometric<float>::sin(x); }
float half_cos(float x) { return Trigonometric<float>::cos(x); }
float half_tan(float x) { return Trigonometric<float>::tan(x); }
float half_sqrt(float x) { return square_root(x); }
float half_rsqrt(float x) { return rsqrt(x); }
float half_recip(float x) { return 1 / x; }
float half_divide(float x, float y) { return x / y; }

} // namespace cl
