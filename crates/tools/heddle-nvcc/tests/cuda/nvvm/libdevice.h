// Each function of libdevice gives what its name says. heddle-builtins tests their accuracy.
#pragma once

#include <cfenv>

#include "harness.h"

// `T` in a call stands for the type, and `#` for the `f` that a float's function has.
inline void both(Table &t, const string &type, const string &call, double expected) {
  for (string real : {"double", "float"}) {
    auto fill = [&](string text) {
      text = std::regex_replace(text, std::regex("T"), real);
      return std::regex_replace(text, std::regex("#"), real == "float" ? "f" : "");
    };
    t.all(fill(type), "@__nv_" + fill(call), expected, real == "float" ? 2e-6 : 1e-14);
  }
}

inline void real_functions() {
  Table t;
  const double x = 0.625, y = 1.75;
#define UNARY(name, ...) both(t, "T", #name "#(T 0.625)", __VA_ARGS__)
#define AS_IN_C(name) UNARY(name, name(x));
#define BINARY(name) both(t, "T", #name "#(T 1.75, T 0.625)", name(y, x));
  AS_IN_C(acos) AS_IN_C(asin) AS_IN_C(asinh) AS_IN_C(atan) AS_IN_C(atanh) AS_IN_C(cbrt) AS_IN_C(ceil) AS_IN_C(cos)
  AS_IN_C(cosh) AS_IN_C(erf) AS_IN_C(erfc) AS_IN_C(exp) AS_IN_C(exp10) AS_IN_C(exp2) AS_IN_C(expm1) AS_IN_C(fabs)
  AS_IN_C(floor) AS_IN_C(j0) AS_IN_C(j1) AS_IN_C(lgamma) AS_IN_C(log) AS_IN_C(log10) AS_IN_C(log1p) AS_IN_C(log2)
  AS_IN_C(logb) AS_IN_C(nearbyint) AS_IN_C(rint) AS_IN_C(round) AS_IN_C(sin) AS_IN_C(sinh) AS_IN_C(sqrt) AS_IN_C(tan)
  AS_IN_C(tanh) AS_IN_C(tgamma) AS_IN_C(trunc) AS_IN_C(y0) AS_IN_C(y1)
  BINARY(atan2) BINARY(copysign) BINARY(fdim) BINARY(fmax) BINARY(fmin) BINARY(fmod) BINARY(hypot) BINARY(nextafter)
  BINARY(pow) BINARY(remainder)
  UNARY(cospi, cos(M_PI * x)), UNARY(sinpi, sin(M_PI * x)), UNARY(rsqrt, 1 / sqrt(x)), UNARY(rcbrt, 1 / cbrt(x));
  UNARY(erfcx, exp(x * x) * erfc(x)), UNARY(normcdf, erfc(-x / sqrt(2)) / 2);
  UNARY(cyl_bessel_i0, std::cyl_bessel_i(0, x)), UNARY(cyl_bessel_i1, std::cyl_bessel_i(1, x));
  auto solve = [](auto rising, double target) {
    double low = -4, high = 4;
    for (int i = 0; i < 80; i++) (rising((low + high) / 2) < target ? low : high) = (low + high) / 2;
    return low;
  };
  UNARY(erfinv, solve(erf, x)), UNARY(erfcinv, solve(erf, 1 - x)), UNARY(normcdfinv, sqrt(2) * solve(erf, 2 * x - 1));
  both(t, "T", "acosh#(T 1.75)", acosh(y)), both(t, "T", "rhypot#(T 3.0, T 4.0)", 0.2);
  both(t, "T", "fma#(T 2.0, T 3.0, T 1.0)", 7), both(t, "T", "powi#(T 2.0, i32 -3)", 0.125);
  both(t, "T", "ldexp#(T 3.0, i32 2)", 12), both(t, "T", "scalbn#(T 3.0, i32 2)", 12);
  both(t, "T", "jn#(i32 2, T 1.75)", jn(2, y)), both(t, "T", "yn#(i32 2, T 1.75)", yn(2, y));
  both(t, "T", "frexp#(T 12.0, ptr %spare)", 0.75), both(t, "T", "modf#(T 1.75, ptr %spare)", 0.75);
  both(t, "T", "remquo#(T 7.0, T 2.0, ptr %spare)", -1), both(t, "i32", "ilogb#(T 12.0)", 3);
  both(t, "i64", "llrint#(T 2.5)", 2), both(t, "i64", "llround#(T 2.5)", 3);
  both(t, "T", "norm3d#(T 2.0, T 3.0, T 6.0)", 7), both(t, "T", "rnorm3d#(T 2.0, T 3.0, T 6.0)", 1.0 / 7);
  both(t, "T", "norm4d#(T 1.0, T 1.0, T 1.0, T 1.0)", 2), both(t, "T", "rnorm4d#(T 1.0, T 1.0, T 1.0, T 1.0)", 0.5);
#define FAST(name) t.all("float", "@__nv_fast_" #name "f(float 0.625)", name(x), 1e-5);
  FAST(cos) FAST(exp) FAST(exp10) FAST(log) FAST(log10) FAST(log2) FAST(sin) FAST(tan) FAST(tanh)
  t.all("float", "@__nv_fast_powf(float 1.75, float 0.625)", pow(y, x), 1e-5);
  t.all("float", "@__nv_fast_fdividef(float 1.0, float 4.0)", 0.25), t.all("float", "@__nv_saturatef(float 1.75)", 1);
  t.all("float", "@__nv_frsqrt_rn(float 4.0)", 0.5);
  t.all("i32", "@__nv_finitef(float 1.0)", 1), t.all("i32", "@__nv_isfinited(double 0x7FF0000000000000)", 0);
  t.all("i32", "@__nv_isinff(float 0x7FF0000000000000)", 1), t.all("i32", "@__nv_isinfd(double 1.0)", 0);
  t.all("i32", "@__nv_isnanf(float 1.0)", 0), t.all("i32", "@__nv_isnand(double 0x7FF8000000000000)", 1);
  t.all("i32", "@__nv_signbitf(float -0.0)", 1), t.all("i32", "@__nv_signbitd(double 1.0)", 0);
  t.check("%spare = alloca double\n");
}

// Against the CPU's own rounding modes.
template <class T> void rounded_functions(Table &t, const string &type, const string &mode) {
  string letter = type.substr(0, 1), to = "_" + mode + "(" + type;
  volatile T three = 3, tiny = 0x1p-70, third = 0x1.555556p-2, odd = sizeof(T) == 4 ? 0x1.000002p0 : 0x1.0000000000001p0;
  string odd_text = sizeof(T) == 4 ? " 0x3FF0000020000000" : " 0x3FF0000000000001", tiny_text = type + " 0x3B90000000000000)";
  t.all(type, "@__nv_" + letter + "add" + to + " 3.0, " + tiny_text, T(three + tiny));
  t.all(type, "@__nv_" + letter + "sub" + to + " 3.0, " + tiny_text, T(three - tiny));
  t.all(type, "@__nv_" + letter + "mul" + to + odd_text + ", " + type + " 0x3FD5555560000000)", T(odd * third));
  t.all(type, "@__nv_" + letter + "div" + to + " -1.0, " + type + " 3.0)", T(-1 / three));
  t.all(type, "@__nv_" + letter + "rcp" + to + " 3.0)", T(1 / three));
  t.all(type, "@__nv_" + letter + "sqrt" + to + " 3.0)", std::sqrt(three));
  t.all(type, "@__nv_fma" + string(sizeof(T) == 4 ? "f" : "") + to + " 3.0, " + type + " 3.0, " + tiny_text, std::fma(three, three, tiny));
  volatile T up = 2.5, down = -3.5;
  t.all("i32", "@__nv_" + type + "2int" + to + " -3.5)", std::nearbyint(down));
  t.all("i64", "@__nv_" + type + "2ll" + to + " -3.5)", std::nearbyint(down));
  t.all("i32", "@__nv_" + type + "2uint" + to + " 2.5)", std::nearbyint(up));
  t.all("i64", "@__nv_" + type + "2ull" + to + " 2.5)", std::nearbyint(up));
  volatile int64_t least = -INT64_MAX;
  volatile uint64_t most = INT64_MAX;
  t.all(type, "@__nv_ll2" + type + "_" + mode + "(i64 -9223372036854775807)", T(least));
  t.all(type, "@__nv_ull2" + type + "_" + mode + "(i64 9223372036854775807)", T(most));
}

inline void roundings() {
  Table t;
  for (auto [mode, direction] : {std::pair<string, int>{"rz", FE_TOWARDZERO}, {"ru", FE_UPWARD}, {"rd", FE_DOWNWARD}, {"rn", FE_TONEAREST}}) {
    fesetround(direction);
    rounded_functions<float>(t, "float", mode), rounded_functions<double>(t, "double", mode);
    volatile int least = -INT32_MAX;
    volatile unsigned most = UINT32_MAX;
    volatile double tenth = 0.1;
    t.all("float", "@__nv_int2float_" + mode + "(i32 -2147483647)", float(least));
    t.all("float", "@__nv_uint2float_" + mode + "(i32 -1)", float(most));
    t.all("float", "@__nv_double2float_" + mode + "(double 0x3FB999999999999A)", float(tenth));
  }
  t.check();
}

inline void integer_functions() {
  Table t;
  for (auto [call, expected] : std::initializer_list<std::pair<string, int>>{
           {"abs(i32 -3)", 3}, {"brev(i32 4)", 1 << 29}, {"byte_perm(i32 1, i32 2, i32 4420)", 0x0202}, {"clz(i32 1)", 31},
           {"clzll(i64 1)", 63}, {"ffs(i32 8)", 4}, {"ffsll(i64 4294967296)", 33}, {"popc(i32 -1)", 32}, {"popcll(i64 -1)", 64},
           {"hadd(i32 -3, i32 0)", -2}, {"rhadd(i32 -3, i32 0)", -1}, {"uhadd(i32 -1, i32 -2)", -2}, {"urhadd(i32 -1, i32 -2)", -1},
           {"max(i32 -1, i32 1)", 1}, {"min(i32 -1, i32 1)", -1}, {"umax(i32 -1, i32 1)", -1}, {"umin(i32 -1, i32 1)", 1},
           {"mul24(i32 16777215, i32 2)", -2}, {"umul24(i32 -1, i32 1)", 0xffffff}, {"mulhi(i32 -1, i32 3)", -1},
           {"umulhi(i32 -1, i32 3)", 2}, {"sad(i32 -1, i32 3, i32 1)", 5}, {"usad(i32 -1, i32 3, i32 1)", -3},
           {"float_as_int(float 1.0)", 0x3f800000}, {"float_as_uint(float 1.0)", 0x3f800000},
           {"double2hiint(double 1.0)", 0x3ff00000}, {"double2loint(double 0x3FF0000000000005)", 5}})
    t.all("i32", "@__nv_" + call, expected);
  for (auto [call, expected] : std::initializer_list<std::pair<string, int>>{
           {"llabs(i64 -3)", 3}, {"brevll(i64 4611686018427387904)", 2}, {"llmax(i64 -1, i64 1)", 1}, {"llmin(i64 -1, i64 1)", -1},
           {"ullmax(i64 -1, i64 1)", -1}, {"ullmin(i64 -1, i64 1)", 1}, {"mul64hi(i64 -1, i64 3)", -1},
           {"umul64hi(i64 -1, i64 3)", 2}, {"double_as_longlong(double 0x0000000000000007)", 7}})
    t.all("i64", "@__nv_" + call, expected);
  t.all("float", "@__nv_int_as_float(i32 1065353216)", 1), t.all("float", "@__nv_uint_as_float(i32 1065353216)", 1);
  t.all("double", "@__nv_longlong_as_double(i64 1)", 0x1p-1074), t.all("double", "@__nv_hiloint2double(i32 1072693248, i32 0)", 1);
  t.all("double", "@__nv_int2double_rn(i32 -1)", -1), t.all("double", "@__nv_uint2double_rn(i32 -1)", UINT32_MAX);
  t.all("i16", "@__nv_float2half_rn(float 1.0)", 0x3c00), t.all("float", "@__nv_half2float(i16 16384)", 2);
  t.check();
}
