/* The type and its pair. */

struct __align__(2) __ONE {
  unsigned short __x;

  __ONE() = default;
  __HEDDLE_METHOD constexpr __ONE(const __HEDDLE_TYPE(_raw) &__raw) : __x(__raw.x) {}
  template <int = 0> __HEDDLE_METHOD __ONE &operator=(const __HEDDLE_TYPE(_raw) &__raw) {
    return __x = __raw.x, *this;
  }
  __HEDDLE_METHOD operator __HEDDLE_TYPE(_raw)() const { return {__x}; }

  /* For warp-synchronous code. As templates, they leave the type trivial. */
  template <int = 0> __HEDDLE_METHOD __ONE(const volatile __ONE &__other) : __x(__other.__x) {}
  template <int = 0> __HEDDLE_METHOD void operator=(__ONE __other) volatile { __x = __other.__x; }
  template <int = 0> __HEDDLE_METHOD void operator=(const volatile __HEDDLE_TYPE(_raw) &__raw) volatile {
    __x = __raw.x;
  }
  __HEDDLE_METHOD operator __HEDDLE_TYPE(_raw)() const volatile { return {__x}; }

#ifdef __HEDDLE_CONVERTS
#define __FROM(T)                                                                                  \
  __HEDDLE_METHOD __ONE(T __value) : __x(__HEDDLE_NAMED(__heddle_narrow_, )(__heddle_odd(__value))) {}
  __FROM(float) __FROM(double) __HEDDLE_EACH_INTEGER(__FROM)
#undef __FROM

  /* Float is the only implicit target, so that no call of an overloaded function is ambiguous. */
  __HEDDLE_METHOD operator float() const { return __FLOAT(*this); }
#define __TO(T)                                                                                    \
  __HEDDLE_METHOD explicit operator T() const { return __heddle_to_integer<T>(__FLOAT(*this)); }
  __TO(char) __TO(signed char) __TO(unsigned char) __HEDDLE_EACH_INTEGER(__TO)
#undef __TO
  __HEDDLE_METHOD constexpr explicit operator bool() const { return __x & 0x7fff; }
#endif
};

struct __align__(4) __TWO {
  __ONE x, y;

  __TWO() = default;
  __HEDDLE_METHOD constexpr __TWO(const __ONE &__low, const __ONE &__high) : x(__low), y(__high) {}
  __HEDDLE_METHOD constexpr __TWO(const __HEDDLE_TYPE(2_raw) &__raw)
      : x(__HEDDLE_TYPE(_raw){__raw.x}), y(__HEDDLE_TYPE(_raw){__raw.y}) {}
  __HEDDLE_METHOD operator __HEDDLE_TYPE(2_raw)() const { return {x.__x, y.__x}; }
};
