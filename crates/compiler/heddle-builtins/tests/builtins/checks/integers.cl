TEST(arithmetic) {
  CHECK(abs(V(INT_MIN)) == 0x80000000u && abs(V((char)-5)) == 5 && abs(V(7u)) == 7);
  CHECK(abs_diff(V((char)-128), V((char)127)) == 255 && abs_diff(V(1ul), V(9ul)) == 8);
  CHECK(add_sat(V((uchar)200), (uchar)100) == 255 && add_sat(V(LONG_MIN), -1l) == LONG_MIN);
  CHECK(sub_sat(V(1u), 2u) == 0 && sub_sat(V((short)32767), (short)-1) == 32767);
  CHECK(hadd(V(UINT_MAX), UINT_MAX) == UINT_MAX && hadd(V(-1), 0) == -1 && rhadd(V(-1), 0) == 0);
  CHECK(mul_hi(V(ULONG_MAX), V(ULONG_MAX)) == ULONG_MAX - 1 && mul_hi(V(-3l), V(5l)) == -1);
  CHECK(mul_hi(V(LONG_MIN), V(LONG_MIN)) == 1l << 62 && mad_hi(V(1 << 30), 8, 5) == 7);
  CHECK(mad_sat(V(LONG_MAX), V(2l), LONG_MIN) == LONG_MAX - 1 && mad_sat(V(LONG_MIN), 2l, 0l) == LONG_MIN);
  CHECK(mad_sat(V((ushort)65535), V((ushort)65535), (ushort)1) == 65535);
  CHECK(mul24(V(-3), 5) == -15 && mad24(V(3u), 5u, 1u) == 16);
  CHECK(min(V(-1), 1) == -1 && min(V(-1u), 1u) == 1 && max(V((char)-1), (char)1) == 1);
  CHECK(all(clamp(V((int3)(-9, 2, 9)), 0, 5) == (int3)(0, 2, 5)));
}

TEST(bits) {
  CHECK(clz(V((uchar)0)) == 8 && clz(V((short)1)) == 15 && clz(V(-1l)) == 0);
  CHECK(ctz(V((char)0)) == 8 && ctz(V(1ul << 40)) == 40 && popcount(V((char)-1)) == 8);
  CHECK(rotate(V((uchar)0x81), V((uchar)9)) == 3 && rotate(V(1), V(-1)) == INT_MIN);
  CHECK(upsample(V((char)-1), (uchar)2) == -254 && upsample(V(1u), 2u) == 0x100000002);
  CHECK(bitselect(V(0xff00), 0x1234, 0x0ff0) == 0xf230 && bitselect(V(1.0f), -2.0f, -0.0f) == -1);
}

TEST(lanes) {
  CHECK(select(1, 2, V(1)) == 2 && select(1.0, 2.0, V(0ul)) == 1);
  CHECK(all(select((int2)(1), (int2)(2), V((uint2)(1, 1u << 31))) == (int2)(1, 2)));
  CHECK(any(V((char3)(1, 1, -1))) == 1 && any(V((long2)(1))) == 0 && all(V((short2)(-1, 1))) == 0);
  int4 low = (int4)(10, 11, 12, 13), high = low + 4;
  CHECK(all(shuffle(low, V((uint2)(3, 5))) == (int2)(13, 11)));
  CHECK(all(shuffle2(low, high, V((uint4)(7, 0, 12, 9))) == (int4)(17, 10, 14, 11)));
}
