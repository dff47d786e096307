// Integer and video instructions, against plain models of what the PTX manual says.
#include "ptx_check.h"

namespace ptx_integers {

__device__ long long clamp(long long x, long long least, long long most) {
  return min(max(x, least), most);
}
__device__ int byte(unsigned word, int index) { return word >> 8 * index & 255; }
__device__ int signed_byte(unsigned word, int index) { return (signed char)byte(word, index); }

__device__ unsigned nth_set(unsigned mask, int base, int offset) {
  if (offset == 0) return mask >> base & 1 ? base : ~0u;
  for (int left = abs(offset); base >= 0 && base < 32; base += offset > 0 ? 1 : -1)
    if (mask >> base & 1 && --left == 0) return base;
  return ~0u;
}

__device__ __noinline__ unsigned add_with_carry(unsigned a, unsigned b) {
  return WORDS("addc.u32 %0, %1, %2;", a, b, 0);
}

__global__ void arithmetic() {
  OPERANDS;
  // For a subtraction the flag says that nothing was borrowed.
  REQUIRE(PTX("sub.cc.u32 _, %1, %2; addc.u32 %0, 0, 0;") == (a >= b));
  REQUIRE(PTX("add.cc.u32 _, %1, %2; subc.u32 %0, %3, 4;") == c - 4 - (a + b >= a));
  REQUIRE(PTX("sub.cc.u32 _, 0, 1; subc.cc.u32 _, %1, -1; subc.u32 %0, 0, 0;") == ~0u);
  PTX("add.cc.u32 %0, %1, %2;");
  REQUIRE(add_with_carry(c, 1) == c + 1 + (a + b < a));
  REQUIRE(PTX("mad.hi.sat.s32 %0, %1, %2, %1;") ==
          unsigned(clamp(0ll + __mulhi(a, b) + int(a), INT_MIN, INT_MAX)));
  REQUIRE(PTX("dp2a.hi.s32.u32 %0, %1, %2, %3;") ==
          short(a) * byte(b, 2) + (int(a) >> 16) * byte(b, 3) + c);
  REQUIRE(PTX("slct.b32.s32 %0, %2, %3, %1;") == (int(a) >= 0 ? b : c));
  REQUIRE(PTX("{ .reg .pred p, q; setp.lo.u32 p, %3, 9; setp.gt.xor.s32 p|q, %1, %2, !p;"
              "set.eq.and.u32.u32 %0, 0, 0, q; }") == -((int(a) <= int(b)) != (c >= 9)));
  REQUIRE(WORDS("cvt.pack.sat.u8.s32.b32 %0, %1, %2, %3;", 9 * c, 5 - c, a) ==
          (a << 16 | min(9 * c, 255u) << 8 | max(5 - int(c), 0)));

  long long wide, start = u64(b) << 32 | a;
  asm("add.s64 %0, %1, %2; and.b64 %0, %0, %3;" : "=&l"(wide) : "l"(start), "n"(-8), "n"(-16));
  REQUIRE(wide == (start - 8 & -16));
}

__global__ void bits() {
  OPERANDS;
  unsigned low = (1ull << c) - 1;
  REQUIRE(PTX("bmsk.clamp.b32 %0, 3, %3;") == low << 3);
  REQUIRE(PTX("bmsk.wrap.b32 %0, %3, 36;") == 15u << c % 32);
  REQUIRE(PTX("szext.clamp.u32 %0, %1, %3;") == (a & low));
  REQUIRE(PTX("szext.wrap.s32 %0, %1, %3;") == (c % 32 ? int(a << -c % 32) >> -c % 32 : 0));
  REQUIRE(PTX("bfe.s32 %0, %1, 0, %3;") == (c > 31 ? a : c ? int(a << (32 - c)) >> (32 - c) : 0));
  REQUIRE(PTX("bfe.u32 %0, %1, 260, 264;") == byte(a >> 4, 0));
  REQUIRE(PTX_OF(u64, "l", "bfe.u64 %0, %1, 260, 8;", ~0ull, 0ull, 0ull) == 0);
  REQUIRE(PTX("{ .reg .b16 h; cvt.u16.u32 h, %1; shr.u16 h, h, 65537; cvt.u32.u16 %0, h; }") == 0);
  for (int offset = -18; offset < 18; offset += 3)
    REQUIRE(WORDS("fns.b32 %0, %1, %2, %3;", a, c % 32, offset) == nth_set(a, c % 32, offset));
  REQUIRE(WORDS("fns.b32 %0, %1, %2, %3;", ~0u, 0, 32) == 31);

  unsigned k = c % 4;
  REQUIRE(PTX("prmt.b32.f4e %0, %1, %2, %3;") == __funnelshift_r(a, b, 8 * k));
  REQUIRE(PTX("prmt.b32.b4e %0, %1, %2, %3;") ==
          __byte_perm(a, b, k | (k + 7) % 8 << 4 | (k + 6) % 8 << 8 | (k + 5) % 8 << 12));
  REQUIRE(PTX("prmt.b32.rc8 %0, %1, %2, %3;") == byte(a, k) * 0x1010101u);
  REQUIRE(PTX("prmt.b32.rc16 %0, %1, %2, %3;") == (a >> k % 2 * 16 & 65535) * 0x10001u);
  REQUIRE(PTX("prmt.b32.ecl %0, %1, %2, %3;") ==
          __byte_perm(a, b, k | max(k, 1u) << 4 | max(k, 2u) << 8 | 3 << 12));
  REQUIRE(PTX("prmt.b32.ecr %0, %1, %2, %3;") ==
          __byte_perm(a, b, min(k, 1u) << 4 | min(k, 2u) << 8 | k << 12));
}

__global__ void video() {
  OPERANDS;
  REQUIRE(PTX("vshr.u32.u32.u32.clamp.add %0, %1, %3, %2;") == unsigned(u64(a) >> c) + b);
  REQUIRE(PTX("vshl.u32.u32.u32.wrap.add %0, %1, %3, %2;") == (a << c % 32) + b);
  REQUIRE(PTX("vshl.u32.u32.u32.sat.clamp %0, %1, %3;") ==
          min(u64(a) << min(c, 32u), 0xffffffffull));
  REQUIRE(PTX("vadd.u32.u32.u32.add %0, %1, %2, %3;") == a + b + c);
  REQUIRE(PTX("vsub.s32.u32.s32.sat %0, %1, %2;") ==
          unsigned(clamp(0ll + a - int(b), INT_MIN, INT_MAX)));
  REQUIRE(PTX("vabsdiff.s32.s32.u32.max %0, %1.b2, %2.b0, %3;") ==
          max(abs(signed_byte(a, 2) - byte(b, 0)), int(c)));
  REQUIRE(PTX("vmin.u32.s32.s32.sat %0.b1, %1.h1, 300, %2;") ==
          (b & ~0xff00 | clamp(int(a) >> 16, 0, 255) << 8));
  REQUIRE(PTX("vset.s32.u32.lt.add %0, %1, %2, %3;") == c + (0ll + int(a) < b));
  REQUIRE(PTX("vmad.s32.s32.u32.sat.shr15 %0, -%1, %2.h0, %3;") ==
          unsigned(clamp((-1ll * int(a) * (b & 65535) + c) >> 15, INT_MIN, INT_MAX)));
  REQUIRE(PTX("vmad.u32.u32.u32.po.shr7 %0, %1, %2, %3;") == unsigned((u64(a) * b + c + 1) >> 7));

  unsigned gaps = c, sums = 0, less = 0;
  for (int i = 0; i < 4; i++) {
    gaps += abs(byte(a, i) - byte(b, i));
    sums |= (clamp(signed_byte(a, i) + signed_byte(b, i), -128, 127) & 255) << 8 * i;
    less |= (signed_byte(a, i) < byte(b, i)) << 8 * i;
  }
  REQUIRE(PTX("vabsdiff4.u32.u32.u32.add %0, %1, %2, %3;") == gaps);
  REQUIRE(PTX("vadd4.s32.s32.s32.sat %0, %1, %2, %3;") == sums);
  REQUIRE(PTX("vset4.s32.u32.lt %0.b31, %1, %2, %3;") == (less & 0xff00ff00 | c));
  int sum = short(b) + short(a);
  REQUIRE(PTX("vavrg2.s32.s32.s32 %0.h1, %1.h21, %2.h03, %3;") ==
          ((sum + (sum >= 0)) >> 1 << 16 | c));
}

__global__ void syntax() {
  OPERANDS;
  REQUIRE(PTX("add.u32 %0, %1, (1 << 4 | 3) * -2 + ~0; /*/ a */ .pragma \"nounroll\";") == a - 39);
  REQUIRE(PTX("{ .reg .v2 .u32 v; mov.v2.u32 v, {%1, 7}; sub.u32 %0, v.x, v.y; }") == a - 7);
  REQUIRE(PTX("{ .reg.b32 r; mov.b32 r, %1; { .reg .b32 r; mov.b32 r, 5; } mov.b32 %0, r; }") == a);
  REQUIRE(PTX("mov.u32 %0, 1; { bra $L; mov.u32 %0, 2; $L: } { bra $L; mov.u32 %0, 3; $L: }"
              "bra end%=; mov.u32 %0, 4; end%=:") == 1);
  REQUIRE(PTX("mov.u32 %0, %%smid;") < PTX("mov.u32 %0, %%nsmid;"));
  REQUIRE(PTX("mov.v4.u32 {_, %0, _, _}, %%ntid;") == 1);

  asm volatile("{ .reg .pred lasting; .reg .s32 total; mov.s32 total, 0;");
  asm volatile("setp.lt.u32 lasting, %0, %1;" ::"r"(a), "r"(b));
  for (unsigned i = 0; i < c; i++) {
    asm volatile("@lasting add.s32 total, total, %0;" ::"r"(i) : "memory");
    __syncwarp(__activemask());
  }
  REQUIRE(PTX("{ .reg .s32 total; mov.s32 total, -1; } mov.s32 %0, total; }") ==
          (a < b ? c * (c - 1) / 2 : 0));
}

CASE(ptx_integers) {
  for (auto kernel : {arithmetic, bits, video, syntax}) {
    kernel<<<1, 64>>>();
    PASSED();
  }
}

}
