TEST(float_to_integer) {
  float4 x = V((float4)(-2.5f, -0.5f, 1.5f, 2.5f));
  CHECK(all(convert_int4(x) == (int4)(-2, 0, 1, 2)));
  CHECK(all(convert_short4_rte(x) == (short4)(-2, 0, 2, 2)));
  CHECK(all(convert_long4_rtp(x) == (long4)(-2, 0, 2, 3)));
  CHECK(all(convert_char4_rtn(x) == (char4)(-3, -1, 1, 2)));
}

TEST(saturation) {
  float4 x = V((float4)(NAN, -INFINITY, 0x1p31f, 254.6f));
  CHECK(all(convert_uchar4_sat_rte(x) == (uchar4)(0, 0, 255, 255)));
  CHECK(all(convert_int4_sat(x) == (int4)(0, INT_MIN, INT_MAX, 254)));
  CHECK(all(convert_uint4_sat(x) == (uint4)(0, 0, 1u << 31, 254)));
  CHECK(convert_ulong_sat(V(0x1p64)) == ULONG_MAX && convert_short_sat(V(65504.0h)) == 32767);
  CHECK(convert_uint_sat(V(-1)) == 0 && convert_long_sat(V(ULONG_MAX)) == LONG_MAX);
  CHECK(convert_char_sat(V(-300)) == -128 && convert_uchar(V(257)) == 1);
}

TEST(to_float) {
  CHECK(convert_float(V(INT_MAX)) == 0x1p31f && convert_float_rtz(V(INT_MAX)) == 0x1.fffffep30f);
  CHECK(convert_float_rtp(V(0x1000001)) == 0x1000002 && convert_float_rtp(V(-0x1000001)) == -0x1000000);
  CHECK(convert_double_rtn(V(ULONG_MAX)) == 0x1.fffffffffffffp63);
  CHECK(convert_float_rtz(V(1e300)) == FLT_MAX && convert_float_rtn(V(-1e-300)) == -0x1p-149f);
  CHECK(convert_half_rtz(V(1 << 30)) == 65504 && convert_half_rtp(V(2049)) == 2050);
  // Through float, this would become a tie and round down.
  CHECK(convert_half(V(0x1.0020000001p0)) == 0x1.004p0h);
}
