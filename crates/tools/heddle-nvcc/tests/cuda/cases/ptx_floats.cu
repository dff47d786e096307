// Floating-point instructions at their edges. Operands and results are given as bits.
#include "ptx_check.h"

namespace ptx_floats {

// `zero` keeps the compiler from knowing the operands.
#define ON(text, x, y, z) WORDS(text, (x) + zero, (y) + zero, (z) + zero)
#define UNARY(name, x) ON(name " %0, %1;", x, 0, 0)
#define BINARY(name, x, y) ON(name " %0, %1, %2;", x, y, 0)
#define TERNARY(name, x, y, z) ON(name " %0, %1, %2, %3;", x, y, z)
#define NARROW(name, x) ON("{ .reg .b16 h; " name " h, %1; cvt.u32.u16 %0, h; }", x, 0, 0)
#define HOLDS(name, x) ON("{ .reg .pred p; " name " p, %1; selp.u32 %0, 1, 0, p; }", x, 0, 0)

constexpr unsigned one = 0x3f800000, minus = 0x80000000, inf = 0x7f800000, nan = 0x7fc00000;

__global__ void singles(unsigned zero) {
  Verdict verdict;
  REQUIRE(BINARY("min.f32", 0, minus) == minus && BINARY("min.f32", minus, 0) == minus);
  REQUIRE(BINARY("max.f32", 0, minus) == 0 && BINARY("max.f32", minus, 0) == 0);
  REQUIRE(BINARY("min.f32", nan, one) == one && BINARY("max.f32", one, nan) == one);
  REQUIRE(BINARY("max.NaN.f32", one, nan) == 0x7fffffff && BINARY("max.ftz.f32", 1, minus) == 0);
  REQUIRE(BINARY("mul.sat.f32", minus, one) == 0 && BINARY("add.sat.f32", nan, one) == 0);
  REQUIRE(BINARY("add.rp.f32", one, 1) == one + 1 && BINARY("add.rp.ftz.f32", one, 1) == one);
  REQUIRE(BINARY("copysign.f32", minus, one) == (minus | one));
  REQUIRE(TERNARY("slct.ftz.u32.f32", 1, 2, minus + 1) == 1);
  REQUIRE(TERNARY("slct.u32.f32", 1, 2, nan) == 2);
  REQUIRE(HOLDS("testp.normal.f32", 0) && !HOLDS("testp.normal.f32", 0x7fffff));
  REQUIRE(HOLDS("testp.subnormal.f32", minus + 1) && !HOLDS("testp.subnormal.f32", 0x800000));
  REQUIRE(HOLDS("testp.infinite.f32", minus | inf) && !HOLDS("testp.finite.f32", inf));
  REQUIRE(HOLDS("testp.number.f32", inf) && HOLDS("testp.notanumber.f32", inf + 1));
  REQUIRE(ON("mov.b32 %0, 0f7F800001;", 0, 0, 0) == inf + 1);
  REQUIRE(ON("mul.f32 %0, %1, -2.5e-1;", one, 0, 0) == 0xbe800000);
}

__global__ void conversions(unsigned zero) {
  Verdict verdict;
  REQUIRE(UNARY("cvt.rzi.s32.f32", nan) == 0 && UNARY("cvt.rzi.s8.f32", minus | inf) == -128u);
  REQUIRE(ON("{ .reg .f64 d; cvt.f64.f32 d, %1; cvt.rni.u16.f64 %0, d; }", nan, 0, 0) == 0x8000);
  REQUIRE(ON("{ .reg .s64 l; cvt.rni.s64.f32 l, %1; mov.b64 {_, %0}, l; }", nan, 0, 0) == minus);
  REQUIRE(UNARY("cvt.rpi.s32.f32", 1) == 1 && UNARY("cvt.rpi.ftz.s32.f32", 1) == 0);
  REQUIRE(NARROW("cvt.rn.f16.f32", nan) == 0x7fff && NARROW("cvt.rz.f16.f32", inf - 1) == 0x7bff);
  REQUIRE(NARROW("cvt.rn.satfinite.f16.f32", minus | inf) == 0xfbff);
  REQUIRE(NARROW("cvt.rn.satfinite.bf16.f32", inf - 1) == 0x7f7f);
  REQUIRE(NARROW("cvt.rm.bf16.f32", minus + one + 1) == 0xbf81);
  REQUIRE(NARROW("cvt.rp.bf16.f32", minus + one + 1) == 0xbf80);
  // Just above a tie, which a float would lose.
  REQUIRE(NARROW("cvt.rn.bf16.u32", 0x40400001) == 0x4e81);
  REQUIRE(NARROW("cvt.rp.f16.s32", 2049) == 0x6801 && NARROW("cvt.rz.f16.u32", ~0u) == 0x7bff);
  REQUIRE(BINARY("cvt.rn.relu.f16x2.f32", one, minus | one) == 0x3c000000);
  REQUIRE(BINARY("cvt.rz.relu.bf16x2.f32", nan, one + 0xffff) == 0x7fff3f80);
  REQUIRE(UNARY("cvt.rna.tf32.f32", one + 0x1000) == one + 0x2000);
  REQUIRE(UNARY("cvt.rna.tf32.f32", one + 0xfff) == one);
  REQUIRE(UNARY("cvt.rna.satfinite.tf32.f32", inf - 1) == inf - 0x2000);
}

__global__ void halves(unsigned zero) {
  Verdict verdict;
  // 1 + 2 and 2048 + 1, which is a tie.
  REQUIRE(BINARY("add.f16x2", 0x3c006800, 0x40003c00) == 0x42006800);
  REQUIRE(BINARY("sub.sat.f16x2", 0x44003c00, 0x3c004400) == 0x3c000000);
  REQUIRE(BINARY("mul.f16x2", 0x04000001, 0x38004000) == 0x02000002);
  REQUIRE(BINARY("mul.ftz.f16x2", 0x04000200, 0x38004400) == 0);
  // 3 * 683 is a tie, and so is 7 * 37 in bfloat16; the least addend decides each.
  REQUIRE(TERNARY("fma.rn.f16x2", 0x42004200, 0x61566156, 0x00018001) == 0x68016800);
  REQUIRE(TERNARY("fma.rn.bf16x2", 0x40e040e0, 0x42144214, 0x00018001) == 0x43824381);
  REQUIRE(TERNARY("fma.rn.relu.f16x2", 0xbc003c00, 0x40004000, 0) == 0x4000);
  REQUIRE(UNARY("neg.bf16x2", 0x3f808000) == 0xbf800000);
  REQUIRE(UNARY("abs.f16x2", 0xbc008001) == 0x3c000001);
  REQUIRE(BINARY("min.f16x2", 0x7e000000, 0x3c008000) == 0x3c008000);
  REQUIRE(BINARY("max.NaN.bf16x2", 0x7fc08000, 0x3f800000) == 0x7fff0000);
  REQUIRE(UNARY("ex2.approx.f16x2", 0x4200fc00) == 0x48000000);
  REQUIRE(BINARY("set.ltu.f16x2.f16x2", 0x7e004000, 0x3c003c00) == 0x3c000000);
  REQUIRE(BINARY("set.gt.u32.f16x2", 0x7e004000, 0x3c003c00) == 0xffff);
  REQUIRE(ON("{ .reg .pred p, q; setp.gt.f16x2 p|q, %1, %2;"
             "selp.u32 %0, 1, 0, p; @q or.b32 %0, %0, 2; }",
             0x40000000, 0x3c003c00, 0) == 2);
}

CASE(ptx_floats) {
  for (auto kernel : {singles, conversions, halves}) {
    kernel<<<1, 32>>>(0);
    PASSED();
  }
}

}
