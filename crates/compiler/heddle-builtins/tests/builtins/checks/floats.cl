#define IS_MINUS_ZERO(x) ((x) == 0 && signbit(x))

TEST(relations) {
  CHECK(isless(V(1.0f), 2.0f) == 1 && isnan(V((double)NAN)) == 1 && isnotequal(V(NAN), NAN) == 1);
  CHECK(all(isless(V((double2)(1, 3)), (double2)(2)) == (long2)(-1, 0)));
  CHECK(all(isnormal(V((half4)(0, 0x1p-15h, 0x1p-14h, INFINITY))) == (short4)(0, 0, -1, 0)));
  CHECK(!islessgreater(V(NAN), 1.0f) && isunordered(V(NAN), 1.0f) && !isfinite(V(INFINITY)));
}

TEST(second_results) {
  float2 whole;
  int3 exponent;
  int quotient, sign;
  CHECK(all(fract(V((float2)(-0x1p-30f, 2.5f)), &whole) == (float2)(0x1.fffffep-1f, 0.5f)));
  CHECK(all(whole == (float2)(-1, 2)));
  CHECK(all(modf(V((float2)(-2.25f, INFINITY)), &whole) == (float2)(-0.25f, 0)) && whole.x == -2);
  CHECK(all(frexp(V((double3)(0x1p-1074, -6, 0)), &exponent) == (double3)(0.5, -0.75, 0)));
  CHECK(all(exponent == (int3)(-1073, 3, 0)));
  CHECK(remquo(V(-1001.0f), V(2.0f), &quotient) == -1 && quotient == -(500 % 128));
  CHECK(fabs(lgamma_r(V(-0.5f), &sign) - 1.2655121f) < 1e-6f && sign == -1);
  global float *cosine = (global float *)memory + get_local_id(0);
  CHECK(sincos(V(0.0f), cosine) == 0 && *cosine == 1);
}

TEST(exact_values) {
  CHECK(pow(V(10.0f), V(3.0f)) == 1000 && pown(V(-3.0f), V(5)) == -243 && cbrt(V(-27.0f)) == -3);
  CHECK(log10(V(1e3f)) == 3 && log10(V(1e15)) == 15 && log2(V(0x1p-140f)) == -140);
  CHECK(exp2(V(-149.0f)) == 0x1p-149f && exp10(V(3.0f)) == 1000 && exp(V(0.0)) == 1);
  CHECK(atan2pi(V(INFINITY), -INFINITY) == 0.75f && atanpi(V(-INFINITY)) == -0.5f);
  CHECK(ilogb(V(0.0f)) == FP_ILOGB0 && ilogb(V(NAN)) == FP_ILOGBNAN && ilogb(V(0x1p-149f)) == -149);
  CHECK(nextafter(V(0.0f), -1.0f) == -0x1p-149f && nextafter(V(-1.0), 0.0) == -0x1.fffffffffffffp-1);
  CHECK(fmin(V(NAN), 1.0f) == 1 && maxmag(V(-3.0f), 2.0f) == -3 && minmag(V(-2.0f), 2.0f) == -2);
  CHECK(rint(V(2.5f)) == 2 && IS_MINUS_ZERO(ceil(V(-0.5f))) && isnan(nan(V(0u))));
  CHECK(fma(V(0x1.000002p0f), V(0x1.fffffcp-1f), -1.0f) == -0x1p-46f);
}

// Clients compare this with their own arctangent, and allow one ulp.
TEST(arctangent_of_more_than_two) {
  for (float x = 2 + get_local_id(0) / 512.0f; x < 10; x += 1 / 32.0f)
    CHECK(fabs(atan(x) - atan((double)x)) < 0x1p-23);
}

TEST(halves) {
  half whole;
  CHECK(sqrt(V(2.0h)) == 1.4140625h && all(exp2(V((half2)(-24, 16))) == (half2)(0x1p-24h, INFINITY)));
  CHECK(nextafter(V(1.0h), 2.0h) == 0x1.004p0h && fract(V(-0x1p-20h), &whole) == 0x1.ffcp-1h);
  CHECK(modf(V(2.5h), &whole) == 0.5h && whole == 2 && ilogb(V(0x1p-24h)) == -24);
  // In float the sum would round to a tie, and then down.
  CHECK(fma(V(683.0h), V(0x1.8p2h), 0x1p-24h) == 4100 && length(V((half2)(300, 400))) == 500);
}

TEST(common) {
  CHECK(all(clamp(V((float4)(-1, 0.5f, 2, NAN)), 0.0f, 1.0f) == (float4)(0, 0.5f, 1, 0)));
  CHECK(all(step(1.0f, V((float2)(0.5f, 1))) == (float2)(0, 1)) && mix(V(2.0), 6.0, 0.25) == 3);
  CHECK(smoothstep(0.0f, 4.0f, V(1.0f)) == 0.15625f && degrees(V(M_PI_F)) == 180);
  CHECK(sign(V(-7.0f)) == -1 && sign(V(NAN)) == 0 && IS_MINUS_ZERO(sign(V(-0.0f))));
}

TEST(geometry) {
  CHECK(dot(V((float3)(1, 2, 3)), (float3)(4, 5, 6)) == 32 && distance(V(1.0f), 4.0f) == 3);
  CHECK(all(cross(V((float4)(1, 2, 3, 9)), (float4)(4, 5, 6, 9)) == (float4)(-3, 6, -3, 0)));
  CHECK(length(V((float2)(0x3p100f, 0x4p100f))) == 0x5p100f);
  CHECK(length(V((double2)(0x3p-1074, 0x4p-1074))) == 0x5p-1074);
  CHECK(distance(normalize(V((float2)(0x3p-140f, 0x4p-140f))), (float2)(0.6f, 0.8f)) < 3e-7f);
  CHECK(distance(normalize(V((float3)(5, -INFINITY, 0))), (float3)(0, -1, 0)) < 3e-7f);
  CHECK(fabs(normalize(V((float2)(0x1p64f, 0x1.234568p-50f))).y - 0x1.234568p-114f) < 0x1p-135f);
  CHECK(distance(normalize(V((float4)(FLT_MAX))), (float4)(0.5f)) < 3e-7f);
  CHECK(distance(normalize(V((double4)(DBL_MAX))), (double4)(0.5)) < 1e-15);
  CHECK(all(normalize(V((float2)(0))) == 0) && all(isnan(normalize(V((float2)(1, NAN))))));
}

#define NEAR(a, b) (fabs((a) - (b)) <= 2e-6f * fmax(1.0f, fabs(b)))

TEST(native_forms) {
  float x = 0.3f + 0.7f * get_local_id(0);
  CHECK(NEAR(native_exp(x), exp(x)) && NEAR(native_exp2(-x), exp2(-x)));
  CHECK(NEAR(native_log(x), log(x)) && NEAR(native_log10(x), log10(x)));
  CHECK(NEAR(native_sin(-x), sin(-x)) && NEAR(native_cos(x), cos(x)));
  CHECK(NEAR(native_powr(x, 1.5f), powr(x, 1.5f)) && NEAR(half_rsqrt(x), 1 / sqrt(x)));
  CHECK(native_exp(V(-INFINITY)) == 0 && native_exp(V(200.0f)) == INFINITY);
  CHECK(native_log(V(0.0f)) == -INFINITY && native_powr(V(0.0f), 2.0f) == 0);
}
