/* Conversions, and the ways into and out of pairs. */

__HEDDLE_BOTH __ONE __FROM_BITS(unsigned short __bits) { return __HEDDLE_TYPE(_raw){__bits}; }
__HEDDLE_BOTH __ONE __HEDDLE_NAMED(__short_as_, )(short __bits) { return __FROM_BITS(__bits); }
__HEDDLE_BOTH unsigned short __HEDDLE_NAMED(__, _as_ushort)(__ONE __a) { return __a.__x; }
__HEDDLE_BOTH short __HEDDLE_NAMED(__, _as_short)(__ONE __a) { return __a.__x; }
__HEDDLE_BOTH float __heddle_odd(__ONE __a) { return __FLOAT(__a); }
__HEDDLE_BOTH float __HEDDLE_NAMED(__, 2float)(__ONE __a) { return __FLOAT(__a); }
__HEDDLE_BOTH __ONE __HEDDLE_NAMED(__float2, )(float __a) { return __NEAREST(__a); }
__HEDDLE_BOTH __ONE __HEDDLE_NAMED(__double2, )(double __a) { return __NEAREST(__heddle_odd(__a)); }

/* The nearest value, or its neighbour if that lies on the wrong side. */
__HEDDLE_BOTH __ONE __HEDDLE_NAMED(__heddle_round_, )(float __exact, cudaRoundMode __mode) {
  __ONE __near = __NEAREST(__exact);
  float __size = __builtin_fabsf(__FLOAT(__near)), __wanted = __builtin_fabsf(__exact);
  bool __away = __mode == (__near.__x >> 15 ? cudaRoundMinInf : cudaRoundPosInf);
  int __step = __away ? __size < __wanted : -(__size > __wanted);
  return __FROM_BITS(__mode == cudaRoundNearest ? __near.__x : __near.__x + __step);
}

#define __EACH_MODE(X, name, T)                                                                    \
  X(_rn, cudaRoundNearest, rintf, name, T) X(_rz, cudaRoundZero, truncf, name, T)                  \
  X(_ru, cudaRoundPosInf, ceilf, name, T) X(_rd, cudaRoundMinInf, floorf, name, T)
#define __FROM(suffix, mode, whole, name, T)                                                       \
  __HEDDLE_BOTH __ONE __HEDDLE_NAMED(__##name##2, suffix)(T __a) {                                 \
    return __HEDDLE_NAMED(__heddle_round_, )(__heddle_odd(__a), mode);                             \
  }
#define __TO(suffix, mode, whole, name, T)                                                         \
  __HEDDLE_BOTH T __HEDDLE_NAMED(__, 2##name##suffix)(__ONE __a) {                                 \
    return __heddle_to_integer<T>(__builtin_##whole(__FLOAT(__a)));                                \
  }
#define __INTEGER(name, T) __EACH_MODE(__FROM, name, T) __EACH_MODE(__TO, name, T)
__EACH_MODE(__FROM, float, float)
__INTEGER(short, short) __INTEGER(ushort, unsigned short)
__INTEGER(int, int) __INTEGER(uint, unsigned)
__INTEGER(ll, long long) __INTEGER(ull, unsigned long long)
__TO(_rz, cudaRoundZero, truncf, char, signed char)
__TO(_rz, cudaRoundZero, truncf, uchar, unsigned char)
#undef __INTEGER
#undef __TO
#undef __FROM
#undef __EACH_MODE

__HEDDLE_BOTH __TWO __HEDDLE_NAMED(make_, 2)(__ONE __a, __ONE __b) { return {__a, __b}; }
__HEDDLE_BOTH __TWO __HEDDLE_NAMED(__halves2, 2)(__ONE __a, __ONE __b) { return {__a, __b}; }
__HEDDLE_BOTH __TWO __HEDDLE_TWICE(2)(__ONE __a) { return {__a, __a}; }
__HEDDLE_BOTH __TWO __lowhigh2highlow(__TWO __a) { return {__a.y, __a.x}; }
__HEDDLE_BOTH __TWO __HEDDLE_NAMED(__float2, 2_rn)(float __a) { return {__NEAREST(__a), __NEAREST(__a)}; }
__HEDDLE_BOTH __TWO __HEDDLE_NAMED(__floats2, 2_rn)(float __a, float __b) {
  return {__NEAREST(__a), __NEAREST(__b)};
}
__HEDDLE_BOTH __TWO __HEDDLE_NAMED(__float22, 2_rn)(float2 __a) {
  return {__NEAREST(__a.x), __NEAREST(__a.y)};
}
__HEDDLE_BOTH float2 __HEDDLE_NAMED(__, 22float2)(__TWO __a) { return {__FLOAT(__a.x), __FLOAT(__a.y)}; }

#define __PART(part, field)                                                                        \
  __HEDDLE_BOTH float __##part##2float(__TWO __a) { return __FLOAT(__a.field); }                   \
  __HEDDLE_BOTH __ONE __HEDDLE_NAMED(__##part##2, )(__TWO __a) { return __a.field; }               \
  __HEDDLE_BOTH __TWO __HEDDLE_NAMED(__##part##2, 2)(__TWO __a) { return {__a.field, __a.field}; } \
  __HEDDLE_BOTH __TWO __HEDDLE_NAMED(__##part##s2, 2)(__TWO __a, __TWO __b) {                      \
    return {__a.field, __b.field};                                                                 \
  }
__PART(low, x)
__PART(high, y)
#undef __PART
