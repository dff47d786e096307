// The parts of C++'s library that device code can use, and CUDA's additions to the host's math.
#include <algorithm>
#include <array>
#include <complex>
#include <limits>
#include <nvfunctional>
#include <tuple>

#include "check.h"

namespace standard_library {

__global__ void constant_expressions(int one) {
  Verdict verdict;
  std::array<int, 3> three = {4 * one, 9 * one, -one};
  REQUIRE(*std::max_element(three.begin(), three.end()) == 9 && std::min({one, 7, 0}) == 0);
  REQUIRE(std::clamp(three[1], 0, 5) == 5 && std::minmax(three[0], three[2]).first == -1);
  REQUIRE(std::get<1>(std::make_tuple(one, 2.5 * one)) == 2.5 && std::make_pair(one, 2) < std::make_pair(1, 3));
  float tiny = std::numeric_limits<float>::denorm_min() * one;
  REQUIRE(std::fpclassify(tiny) == FP_SUBNORMAL && !std::isnormal(tiny) && std::isless(tiny, 1.f));
  REQUIRE(std::fma(one, 2, 0.5f) == 2.5 && std::ldexp(one, 3) == 8 && std::lround(one) == 1);
  REQUIRE(std::isunordered(std::nanf(""), tiny) && std::labs(-one) == 1 && !std::isnan(one));
}

template <class T> __global__ void complex_numbers(T one) {
  Verdict verdict;
  using Complex = std::complex<T>;
  Complex a(3 * one, 4), b(one, -2), infinite(INFINITY * one, NAN);
  REQUIRE(a * b == Complex(11, -2) && a / b == Complex(-1, 2) && std::norm(a) == 25);
  REQUIRE(std::abs(std::exp(Complex(0, one * T(M_PI))) + one) < 1e-6 && std::abs(a) == 5);
  Complex huge = a * (std::numeric_limits<T>::max() / 64);
  REQUIRE(std::abs(huge / huge - one) < 1e-6 && a / infinite == Complex(0, 0));
  REQUIRE(isinf((a * infinite).real()) && isinf((infinite / a).real()) && isinf((a / (b - b)).imag()));
}

// The C++ libraries make their math functions of the compiler's built-ins.
#define SAME(name, ...)                                                                            \
  (__builtin_##name(wide, ##__VA_ARGS__) == name(wide, ##__VA_ARGS__) &&                           \
   __builtin_##name##f(x, ##__VA_ARGS__) == name##f(x, ##__VA_ARGS__))
__global__ void built_ins(float x, double wide) {
  Verdict verdict;
  int quotient;
  REQUIRE(SAME(asinh) && SAME(atanh) && SAME(cbrt) && SAME(erf) && SAME(erfc) && SAME(expm1));
  REQUIRE(SAME(lgamma) && SAME(log1p) && SAME(logb) && SAME(tgamma) && SAME(ilogb) && SAME(fdim, -1));
  REQUIRE(SAME(hypot, 2) && SAME(nextafter, 2) && SAME(remainder, 2) && SAME(remquo, 2, &quotient));
  REQUIRE(SAME(scalbn, 3) && SAME(scalbln, 1l << 32) && __builtin_acosh(1 + wide) == acosh(1 + wide));
}
#undef SAME

__device__ int twice(int x) { return 2 * x; }

__global__ void functions() {
  Verdict verdict;
  int t = threadIdx.x;
  nvstd::function<int(int)> none, plain = twice, closure = [t](int x) { return x + t; };
  nvstd::function<int(int)> copy = t % 2 ? plain : closure;
  REQUIRE(none == nullptr && copy(5) == (t % 2 ? 10 : 5 + t));
  swap(none, closure);
  REQUIRE(!closure && none(1) == t + 1);
}

CASE(the_standard_library_in_kernels) {
  constant_expressions<<<1, 1>>>(1);
  PASSED();
  complex_numbers<<<1, 1>>>(1.f);
  PASSED();
  complex_numbers<<<1, 1>>>(1.0);
  PASSED();
  built_ins<<<1, 1>>>(0.3f, 0.7);
  PASSED();
  functions<<<1, 8>>>();
  PASSED();
}

CASE(inverse_error_functions_on_the_host) {
  auto near = [](double got, double want) { return fabs(got - want) <= 1e-14 * fabs(want); };
  for (double x : {1e-300, 1e-5, 0.3, 0.48, 1.0, -0.7}) EXPECT(near(erfinv(erf(x)), x));
  for (double x : {0.3, 0.5, 3.0, 26.0, -1.0}) EXPECT(near(erfcinv(erfc(x)), x));
  for (double x : {-30.0, -2.0, 1.0}) EXPECT(near(normcdfinv(normcdf(x)), x));
  for (double x : {-3.0, 0.5, 24.0, 26.0}) EXPECT(near(erfcx(x), exp(x * x) * erfc(x)));
  EXPECT(erfinv(-1.0) == -INFINITY && isnan(erfinvf(2)) && erfcinv(2.0) == -INFINITY);
  EXPECT(near(erfcx(1e200), 1e-200 / sqrt(M_PI)));
}

}
