/* Arithmetic and comparisons. They are done in float, which is wide enough that rounding twice does
   no harm. A definition gives `result` in terms of the floats __a and __b. */

#define __UNARY(one, two, result)                                                                  \
  __HEDDLE_BOTH __ONE one(__ONE __p) {                                                             \
    float __a = __FLOAT(__p);                                                                      \
    return __NEAREST(result);                                                                      \
  }                                                                                                \
  __HEDDLE_BOTH __TWO two(__TWO __p) { return {one(__p.x), one(__p.y)}; }
#define __BINARY(one, two, result)                                                                 \
  __HEDDLE_BOTH __ONE one(__ONE __p, __ONE __q) {                                                  \
    float __a = __FLOAT(__p), __b = __FLOAT(__q);                                                  \
    return __NEAREST(result);                                                                      \
  }                                                                                                \
  __HEDDLE_BOTH __TWO two(__TWO __p, __TWO __q) { return {one(__p.x, __q.x), one(__p.y, __q.y)}; }
#define __FUSED(suffix, result)                                                                    \
  __HEDDLE_BOTH __ONE __hfma##suffix(__ONE __p, __ONE __q, __ONE __r) {                            \
    __HEDDLE_PRODUCT __product = (__HEDDLE_PRODUCT)__FLOAT(__p) * __FLOAT(__q);                    \
    float __a = __heddle_odd_sum<__HEDDLE_PRODUCT>(__product, __FLOAT(__r));                       \
    return __NEAREST(result);                                                                      \
  }                                                                                                \
  __HEDDLE_BOTH __TWO __hfma2##suffix(__TWO __p, __TWO __q, __TWO __r) {                           \
    return {__hfma##suffix(__p.x, __q.x, __r.x), __hfma##suffix(__p.y, __q.y, __r.y)};             \
  }
#define __OPERATION(name, op)                                                                      \
  __BINARY(__h##name, __h##name##2, __a op __b)                                                    \
  __BINARY(__h##name##_rn, __h##name##2_rn, __a op __b)                                            \
  __BINARY(__h##name##_sat, __h##name##2_sat, __heddle_unit_range(__a op __b))

__OPERATION(add, +) __OPERATION(sub, -) __OPERATION(mul, *)
__BINARY(__hdiv, __h2div, __a / __b)
__BINARY(__hmin, __hmin2, (__b != __b) | __heddle_precedes(__a, __b) ? __a : __b)
__BINARY(__hmax, __hmax2, (__b != __b) | __heddle_precedes(__b, __a) ? __a : __b)
__BINARY(__hmin_nan, __hmin2_nan, (__a != __a) | __heddle_precedes(__a, __b) ? __a : __b)
__BINARY(__hmax_nan, __hmax2_nan, (__a != __a) | __heddle_precedes(__b, __a) ? __a : __b)
__FUSED(, __a) __FUSED(_sat, __heddle_unit_range(__a)) __FUSED(_relu, __a < 0 ? 0 : __a)
__UNARY(__hneg, __hneg2, -__a)
__UNARY(__habs, __habs2, __builtin_fabsf(__a))
__HEDDLE_BOTH __TWO __hcmadd(__TWO __a, __TWO __b, __TWO __c) {
  return {__hfma(__hneg(__a.y), __b.y, __hfma(__a.x, __b.x, __c.x)),
          __hfma(__a.y, __b.x, __hfma(__a.x, __b.y, __c.y))};
}

#define __TEST(name, result)                                                                       \
  __HEDDLE_BOTH bool __h##name(__ONE __p, __ONE __q) {                                             \
    float __a = __FLOAT(__p), __b = __FLOAT(__q);                                                  \
    return result;                                                                                 \
  }                                                                                                \
  __HEDDLE_BOTH bool __hb##name##2(__TWO __p, __TWO __q) {                                         \
    return __h##name(__p.x, __q.x) & __h##name(__p.y, __q.y);                                      \
  }                                                                                                \
  __HEDDLE_BOTH __TWO __h##name##2(__TWO __p, __TWO __q) {                                         \
    return {__NEAREST(__h##name(__p.x, __q.x)), __NEAREST(__h##name(__p.y, __q.y))};               \
  }                                                                                                \
  __HEDDLE_BOTH unsigned __h##name##2_mask(__TWO __p, __TWO __q) {                                 \
    return __h##name(__p.x, __q.x) * 0xffffu | __h##name(__p.y, __q.y) * 0xffff0000u;              \
  }
/* The forms that end in `u` hold for a NaN. */
#define __COMPARISON(name, test) __TEST(name, test) __TEST(name##u, __builtin_isunordered(__a, __b) | (test))
__COMPARISON(eq, __a == __b) __COMPARISON(ne, __builtin_islessgreater(__a, __b))
__COMPARISON(lt, __a < __b) __COMPARISON(le, __a <= __b)
__COMPARISON(gt, __a > __b) __COMPARISON(ge, __a >= __b)
__HEDDLE_BOTH bool __hisnan(__ONE __a) { return __hneu(__a, __a); }
__HEDDLE_BOTH __TWO __hisnan2(__TWO __a) { return __hneu2(__a, __a); }
__HEDDLE_BOTH int __hisinf(__ONE __a) { return __builtin_isinf_sign(__FLOAT(__a)); }

#undef __COMPARISON
#undef __TEST
#undef __OPERATION
#undef __FUSED
#undef __BINARY
#undef __UNARY
