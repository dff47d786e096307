// The language's types, and the operations on them that are one instruction.
#pragma once

using uchar = unsigned char;
using ushort = unsigned short;
using uint = unsigned int;
using ulong = unsigned long;
using schar = signed char;
using half = _Float16;

template <class T, int N> using Vector = T __attribute__((ext_vector_type(N)));

// Each emits every member of a class template, which is how a family of built-ins is defined.
#define FOR_NARROW_INTEGERS(Family)                                                                \
  template struct Family<schar>;                                                                   \
  template struct Family<uchar>;                                                                   \
  template struct Family<short>;                                                                   \
  template struct Family<ushort>
#define FOR_WIDE_INTEGERS(Family)                                                                  \
  template struct Family<int>;                                                                     \
  template struct Family<uint>;                                                                    \
  template struct Family<long>;                                                                    \
  template struct Family<ulong>
#define FOR_INTEGERS(Family)                                                                       \
  FOR_NARROW_INTEGERS(Family);                                                                     \
  FOR_WIDE_INTEGERS(Family)
// A built-in without a definition for half is computed in float.
#define FOR_FLOAT_AND_DOUBLE(Family)                                                               \
  template struct Family<float>;                                                                   \
  template struct Family<double>
#define FOR_FLOATS(Family)                                                                         \
  template struct Family<half>;                                                                    \
  FOR_FLOAT_AND_DOUBLE(Family)
#define FOR_NUMBERS(Family)                                                                        \
  FOR_INTEGERS(Family);                                                                            \
  FOR_FLOATS(Family)

template <int Bytes> struct IntegerOfSize;
template <> struct IntegerOfSize<1> {
  using Type = schar;
};
template <> struct IntegerOfSize<2> {
  using Type = short;
};
template <> struct IntegerOfSize<4> {
  using Type = int;
};
template <> struct IntegerOfSize<8> {
  using Type = long;
};
template <> struct IntegerOfSize<16> {
  using Type = __int128;
};

template <bool Condition, class A, class B> struct Choice {
  using Type = A;
};
template <class A, class B> struct Choice<false, A, B> {
  using Type = B;
};
template <bool Condition, class A, class B> using Either = Choice<Condition, A, B>::Type;

// The integers of the same size as `T`.
template <class T> using Signed = IntegerOfSize<sizeof(T)>::Type;
template <class T> using Unsigned = __make_unsigned(Signed<T>);

template <class T> constexpr bool is_float = __is_floating_point(T);
template <class T> constexpr bool is_signed = T(-1) < T(0);
template <class T> constexpr int width = 8 * sizeof(T);
template <class T> constexpr int fraction_bits = sizeof(T) == 2 ? 10 : sizeof(T) == 4 ? 23 : 52;
template <class T> constexpr int exponent_bias = sizeof(T) == 2 ? 15 : sizeof(T) == 4 ? 127 : 1023;
template <class T> constexpr Unsigned<T> sign_bit = Unsigned<T>(1) << (width<T> - 1);
template <class T> constexpr T infinity = T(__builtin_inf());
template <class T> constexpr T not_a_number = T(__builtin_nan(""));
template <class T> constexpr T pi = T(3.14159265358979323846);
template <class T> constexpr T ln2 = T(0.69314718055994530942);
template <class T> constexpr T log2e = T(1.44269504088896340736);

template <class T> constexpr T lowest() {
  if constexpr (is_float<T>) return -infinity<T>;
  else return is_signed<T> ? T(sign_bit<T>) : T(0);
}

template <class T> constexpr T highest() {
  if constexpr (is_float<T>) return infinity<T>;
  else return T(~lowest<T>());
}

// The constant that suits the precision of `T`.
template <class T> constexpr T by_type(float for_float, double for_double) {
  return sizeof(T) == 4 ? T(for_float) : T(for_double);
}

template <class T> constexpr Unsigned<T> bits(T x) { return __builtin_bit_cast(Unsigned<T>, x); }
template <class T> constexpr T from_bits(Unsigned<T> x) { return __builtin_bit_cast(T, x); }

// Needs an exponent of a normal number.
template <class T> constexpr T power_of_two(int exponent) {
  return from_bits<T>(Unsigned<T>(exponent + exponent_bias<T>) << fraction_bits<T>);
}

template <class T> constexpr T least_normal = power_of_two<T>(1 - exponent_bias<T>);

// Unlike `?:`, this has both values at hand, so it never becomes a branch.
template <class T> T pick(bool condition, T if_true, __typeof__(if_true) if_false) {
  return condition ? if_true : if_false;
}

// A NaN in `x` passes through these three.
template <class T> T at_least(T x, __typeof__(x) low) { return pick(x < low, low, x); }
template <class T> T at_most(T x, __typeof__(x) high) { return pick(x > high, high, x); }
template <class T> T within(T x, __typeof__(x) low, __typeof__(x) high) {
  return at_most(at_least(x, low), high);
}

template <class T> T magnitude(T x) { return __builtin_elementwise_abs(x); }
template <class T> T square_root(T x) { return __builtin_elementwise_sqrt(x); }
template <class T> T whole_part(T x) { return __builtin_elementwise_trunc(x); }
template <class T> T with_sign_of(T x, T sign) { return __builtin_elementwise_copysign(x, sign); }
template <class T> bool has_sign_bit(T x) { return Signed<T>(bits(x)) < 0; }
template <class T> bool is_nan(T x) { return x != x; }
template <class T> bool is_infinite(T x) { return magnitude(x) == infinity<T>; }
template <class T> bool is_finite(T x) { return magnitude(x) < infinity<T>; }

// Negates `x` if the top bit of `source` is set.
template <class T> T flip_sign(T x, Unsigned<T> source) {
  return from_bits<T>(bits(x) ^ (source & sign_bit<T>));
}

// `a * b + c`, rounded once or twice, whichever is faster.
template <class T> T multiply_add(T a, __typeof__(a) b, __typeof__(a) c) {
#pragma clang fp contract(on)
  return a * b + c;
}

// `a * b + c`, rounded once. This is slow on a CPU without the instruction.
template <class T> T fused(T a, __typeof__(a) b, __typeof__(a) c) {
  return __builtin_elementwise_fma(a, b, c);
}

// The coefficients start with the constant term.
template <class T, class... Rest> T polynomial(T x, T first, Rest... rest) {
  if constexpr (sizeof...(rest) == 0) return first;
  else return multiply_add(polynomial(x, rest...), x, first);
}

// Adding this rounds a small number to an integer, which is left in the low bits of the sum.
template <class T> constexpr T rounder = T(1.5) * power_of_two<T>(fraction_bits<T>);
