TEST(integers) {
  CHECK(__nv_mul24(V(0x7f000003), V(0x00ffffff)) == -3 && __nv_umul24(V(0xff000002), 4) == 8);
  CHECK(__nv_byte_perm(V(0x33221100), 0x77665544, V(0x0f25)) == 0x00772255);
  CHECK(__nv_ffs(V(0)) == 0 && __nv_ffsll(V(1ll << 40)) == 41 && __nv_brev(V(2)) == 1 << 30);
  CHECK(__nv_sad(V(-2), 3, 10) == 15 && __nv_umulhi(V(~0u), 2) == 1);
}

TEST(conversions) {
  CHECK(__nv_float2int_rn(V(1e20f)) == 0x7fffffff && __nv_double2uint_rd(V(-0.5)) == 0);
  CHECK(__nv_int2float_rd(V(0x7fffffff)) == 0x1.fffffep30f && __nv_llround(V(-2.5)) == -3);
  CHECK(__nv_float2half_rn(V(1.0f)) == 0x3c00 && __nv_half2float(V(0xc000)) == -2);
  CHECK(__nv_hiloint2double(V(0x3ff00000), -1) == 0x1.00000ffffffffp0);
}

TEST(rough_reciprocals) {
  CHECK(__nv_rcp64h(V(3.0)) == 0x1.55555p-2 && __nv_rcp64h(V(-0x1.0000001p2)) == -0.25);
  CHECK(__nv_rcp64h(V(-1e-310)) == -__builtin_inf() && __nv_rcp64h(V(0x1p1023)) == 0);
}

TEST(directed_rounding) {
  const double largest = 0x1.fffffffffffffp1023, above_one = 0x1.0000000000001p0;
  CHECK(__nv_dadd_ru(V(1.0), 1e-300) == above_one && __nv_fadd_rz(V(1.0f), -1e-30f) == 0x1.fffffep-1f);
  CHECK(__nv_signbitd(__nv_dadd_rd(V(1.0), -1.0)) && __nv_dadd_rz(V(largest), largest) == largest);
  CHECK(__nv_dmul_ru(V(1e-300), 1e-300) == 0x1p-1074 && __nv_dmul_rd(V(1e300), 1e300) == largest);
  CHECK(__nv_ddiv_ru(V(1.0), 3.0) == 0x1.5555555555556p-2 && __nv_fdiv_rd(V(1.0f), 3.0f) == 0x1.555554p-2f);
  CHECK(__nv_dsqrt_rz(V(2.0)) == 0x1.6a09e667f3bccp0 && __nv_dsqrt_ru(V(4.0)) == 2);
  CHECK(__nv_fma_ru(V(1e-300), 1e-300, 1.0) == above_one && __nv_fma_rd(V(2.0), 3.0, 1.0) == 7);
  CHECK(__nv_fma_ru(V(above_one), above_one, -0x1p-104) == 0x1.0000000000002p0);
}

TEST(bessel_functions_and_norms) {
  CHECK(__nv_fabs(__nv_j0(V(1.0)) - 0.7651976865579666) < 1e-15 && __nv_j1f(V(0.0f)) == 0);
  CHECK(__nv_fabs(__nv_yn(1, V(1.0)) + 0.7812128213002887) < 1e-15 && __nv_isnanf(__nv_jnf(V(-1), 1)));
  const float sides[] = {V(2.0f), 3, 6};
  CHECK(__nv_norm3df(sides[0], 3, 6) == 7 && __nv_fabsf(__nv_normf(3, sides) - 7) < 1e-6f);
  CHECK(__nv_rnorm4d(V(1.0), 1, 1, 1) == 0.5 && __nv_rhypot(V(__builtin_inf()), __builtin_nan("")) == 0);
}
