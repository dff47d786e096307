// Each family of instructions, against the same thing in C++.
#include "ptx_check.h"

namespace inline_ptx {

__global__ void arithmetic() {
  OPERANDS;
  REQUIRE(PTX("sub.s32 %0, %1, -0x10;") == a + 16);
  REQUIRE(PTX("mad.lo.u32 %0, %1, %2, %3;") == a * b + c);
  REQUIRE(PTX("mul.hi.s32 %0, %1, %2;") == __mulhi(a, b));
  REQUIRE(PTX("mul24.hi.u32 %0, %1, %2;") == unsigned(u64(a & 0xffffff) * (b & 0xffffff) >> 16));
  REQUIRE(PTX("add.sat.s32 %0, %1, %2;") ==
          unsigned(max(min(0ll + int(a) + int(b), 0ll + INT_MAX), 0ll + INT_MIN)));
  REQUIRE(PTX("sad.s32 %0, %1, %2, %3;") == __sad(a, b, c));
  REQUIRE(PTX("rem.s32 %0, %1, 7;") == int(a) % 7 && PTX("min.u32 %0, %1, %2;") == min(a, b));
  REQUIRE(PTX("dp4a.s32.s32 %0, %1, %2, %3;") == __dp4a(int(a), int(b), int(c)));

  unsigned low = a, high = b;
  asm("add.cc.u32 %0, %0, %2;\n\taddc.u32 %1, %1, 0;" : "+r"(low), "+r"(high) : "r"(b));
  REQUIRE((u64(high) << 32 | low) == (u64(b) << 32 | a) + b);
  asm volatile("sub.cc.u32 %0, %0, %1;" : "+r"(low) : "r"(b));
  asm volatile("subc.u32 %0, %0, 0;" : "+r"(high));
  REQUIRE(low == a && high == b);
  u64 wide;
  asm("mad.wide.s32 %0, %1, %2, %3;" : "=l"(wide) : "r"(a), "r"(b), "n"(5));
  REQUIRE(wide == 1ll * int(a) * int(b) + 5);
  asm("mov.b64 {%0, %1}, %2;" : "=r"(low), "=r"(high) : "l"(wide));
  REQUIRE(low == unsigned(wide) && high == wide >> 32);
  REQUIRE(PTX("{ .reg .pred p; .reg .u32 n; mov.u32 n, %3; mov.u32 %0, 0; // a loop\n"
              "AGAIN: setp.ne.u32 p, n, 0; @p add.u32 %0, %0, n; sub.u32 n, n, 1; @p bra AGAIN; }") ==
          c * (c + 1) / 2);
}

__global__ void bits() {
  OPERANDS;
  REQUIRE(PTX("shl.b32 %0, %1, %3;") == unsigned(u64(a) << c));
  REQUIRE(PTX("shr.s32 %0, %1, %3;") == unsigned(1ll * int(a) >> c));
  REQUIRE(PTX("shf.r.clamp.b32 %0, %1, %2, %3;") == unsigned((u64(b) << 32 | a) >> min(c, 32u)));
  REQUIRE(PTX("bfe.u32 %0, %1, %3, 7;") == (u64(a) >> c & 127));
  REQUIRE(PTX("bfe.s32 %0, %1, %3, 8;") == (signed char)(1ll * int(a) >> c));
  REQUIRE(PTX("bfi.b32 %0, %1, %2, %3, 5;") == unsigned((b & ~(31ull << c)) | (a & 31ull) << c));
  REQUIRE(PTX("bfind.u32 %0, %3;") == 31 - __clz(c) && PTX("popc.b32 %0, %1;") == __popc(a));
  REQUIRE(PTX("bfind.s32 %0, %1;") == 31 - __clz(int(a) < 0 ? ~a : a));
  REQUIRE(PTX("lop3.b32 %0, %1, %2, %3, 0x6a;") == ((a & b) ^ c));
  REQUIRE(PTX("prmt.b32 %0, %1, %2, 0xb614;") ==
          ((__byte_perm(a, b, 0x614) & 0xffffff) | (int(a) < 0 ? 0xff000000 : 0)));
  REQUIRE(PTX("{ .reg .pred p<2>; setp.lt.s32 p0|p1, %1, %2; selp.b32 %0, %1, %2, p1; }") ==
          max(int(a), int(b)));
  REQUIRE(PTX("set.lo.u32.u32 %0, %1, %2;") == (a < b ? ~0u : 0));
}

__global__ void conversions() {
  OPERANDS;
  float x = int(a) * 0x1p-22f, y;
  unsigned short narrow;
  REQUIRE(PTX("cvt.s32.s8 %0, %1;") == (signed char)a);
  REQUIRE(PTX("cvt.sat.u16.s32 %0, %1;") == min(max(int(a), 0), 65535));
  asm("cvt.rmi.s32.f32 %0, %1;" : "=r"(c) : "f"(x));
  REQUIRE(c == int(floorf(x)));
  asm("cvt.rz.f32.u32 %0, %1;" : "=f"(y) : "r"(a));
  REQUIRE(y == __uint2float_rz(a));
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(narrow) : "f"(t + 2048.f));
  asm("cvt.f32.f16 %0, %1;" : "=f"(y) : "h"(narrow));
  REQUIRE(y == 2048 + 2 * rintf(t / 2.f));
  asm("cvt.rn.bf16x2.f32 %0, %1, 0f3F800000;" : "=r"(c) : "f"(float(t)));
  REQUIRE(c == (__float_as_uint(t) | 0x3f80));
  asm("fma.rm.f32 %0, %1, %1, 1.0;" : "=f"(y) : "f"(x));
  REQUIRE(y == __fmaf_rd(x, x, 1));
  asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(y) : "f"(t - 140.f));
  REQUIRE(t < 14 ? y == 0 : fabsf(y / exp2f(t - 140.f) - 1) < 1e-6f);
}

__global__ void memory(const uint4 *in, unsigned *total) {
  Verdict verdict;
  __shared__ unsigned cell[64];
  unsigned t = threadIdx.x, x, y, z, w, address = __cvta_generic_to_shared(cell + t);
  asm("ld.global.nc.v4.u32 {%0, %1, %2, %3}, [%4];"
      : "=r"(x), "=r"(y), "=r"(z), "=r"(w)
      : "l"(in + t));
  REQUIRE(x == scramble(4 * t) && w == scramble(4 * t + 3));
  asm("ld.global.s8 %0, [%1+4];" : "=r"(z) : "l"(in + t));
  REQUIRE(z == (signed char)y);
  asm volatile("st.shared.u32 [%0], %1;\n\tbar.sync 0;" ::"r"(address), "r"(x) : "memory");
  REQUIRE(cell[63 - t] == scramble(4 * (63 - t)));
  asm volatile("red.relaxed.gpu.global.add.u32 [%0], %1; fence.acq_rel.gpu;" ::"l"(total), "r"(t));
  asm volatile("atom.cas.b32 %0, [%1+4], 0, 9;" : "=r"(y) : "l"(total) : "memory");
  asm volatile("ld.acquire.gpu.u32 %0, [%1+4];" : "=r"(z) : "l"(total) : "memory");
  REQUIRE((y == 0 || y == 9) && z == 9);
}

__global__ void warp() {
  OPERANDS;
  unsigned lane = t % 32;
  REQUIRE(PTX("mov.u32 %0, %%laneid;") == lane && PTX("mov.u32 %0, %%ntid.x;") == 64);
  REQUIRE(PTX("mov.u32 %0, %%lanemask_lt;") == (1u << lane) - 1);
  REQUIRE(PTX("mov.u32 %0, %%lanemask_gt;") == ~1u << lane);
  REQUIRE(PTX("shfl.sync.down.b32 %0, %1, 3, 0x181f, -1;") == scramble(t % 8 < 5 ? t + 3 : t));
  REQUIRE(PTX("{ .reg .pred p; .reg .b32 v; shfl.sync.up.b32 v|p, %1, 2, 0, -1;"
              "selp.b32 %0, v, 0, p; }") == (lane < 2 ? 0 : scramble(t - 2)));
  REQUIRE(PTX("{ .reg .pred p; setp.gt.u32 p, %1, %2; vote.sync.ballot.b32 %0, !p, -1; }") ==
          __ballot_sync(~0u, a <= b));
  REQUIRE(PTX("redux.sync.max.s32 %0, %1, -1;") == __reduce_max_sync(~0u, int(a)));
  a %= 3;
  REQUIRE(PTX("match.any.sync.b32 %0, %1, -1;") == __match_any_sync(~0u, a));
}

CASE(inline_ptx) {
  for (auto kernel : {arithmetic, bits, conversions, warp}) {
    kernel<<<1, 64>>>();
    PASSED();
  }
  unsigned *total = zeros<unsigned>(2);
  memory<<<1, 64>>>((uint4 *)upload(scrambled(256)), total);
  PASSED();
  compare("total", total, {2016u, 9u});
}

}
