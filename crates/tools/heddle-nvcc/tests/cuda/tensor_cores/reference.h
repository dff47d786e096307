// Numbers of each type, and a plain product. Its terms are fused in order, so results match exactly.
#pragma once

#include <cuda_bf16.h>

#include <climits>
#include <cmath>
#include <cstring>
#include <type_traits>

#include "../cases/check.h"

template <class T> double value_of(T x) {
  if constexpr (std::is_arithmetic_v<T>) return x;
  else return float(x);
}

// Integers take their whole range, and every fourth sum is about to overflow.
template <class T> std::vector<T> numbers(size_t count) {
  static unsigned seed;
  std::vector<T> all(count);
  for (T &x : all) {
    unsigned bits = scramble(seed++);
    if constexpr (std::is_same_v<T, int>) x = bits % 4 ? int(bits) >> 8 : bits & 4 ? INT_MAX - 9 : INT_MIN + 9;
    else if constexpr (std::is_integral_v<T>) x = T(bits);
    else if constexpr (std::is_same_v<T, double>) x = int(bits) / 7e8;
    else x = T(int(bits) / 7e8f);
  }
  return all;
}

// A factor that is stored as a float is a tf32.
template <class T> double factor_of(T x) {
  if constexpr (std::is_same_v<T, float>) {
    int exponent;
    return std::ldexp(std::trunc(std::ldexp(std::frexp(x, &exponent), 11)), exponent - 11);
  }
  return value_of(x);
}

// One element of the result. `a` and `b` give the factors of each term.
template <class D, class C, class A, class B> D dot(int terms, A a, B b, C c, bool saturates) {
  using Real = std::conditional_t<std::is_same_v<D, int> || std::is_same_v<D, double>, double, float>;
  Real sum = value_of(c);
  for (int k = 0; k < terms; k++) sum = std::fma(Real(factor_of(a(k))), Real(factor_of(b(k))), sum);
  if constexpr (std::is_same_v<D, int>) return saturates ? std::fmax(INT_MIN, std::fmin(INT_MAX, sum)) : int((long long)sum);
  else return D(sum);
}
