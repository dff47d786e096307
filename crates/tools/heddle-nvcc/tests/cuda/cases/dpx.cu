// Every DPX intrinsic, against its definition on plain integers.
#include "check.h"

namespace dpx {

// How a word divides into parts.
struct Kind {
  int bits;
  bool is_signed;
  __host__ __device__ long long wrap(long long x) const {
    long long span = 1ll << bits, low = x & (span - 1);
    return is_signed && low >= span / 2 ? low - span : low;
  }
};

enum Form { kTwo, kThree, kSum };

__host__ __device__ unsigned model(Kind kind, bool most, Form form, bool relu, unsigned x, unsigned y,
                                   unsigned z) {
  unsigned word = 0;
  for (int at = 0; at < 32; at += kind.bits) {
    long long a = kind.wrap(x >> at), b = kind.wrap(y >> at), c = kind.wrap(z >> at);
    long long part = form == kSum ? kind.wrap(a + b) : (a > b) == most ? a : b;
    if (form != kTwo && (c > part) == most) part = c;
    word |= Kind{kind.bits, false}.wrap(relu && part < 0 ? 0 : part) << at;
  }
  return word;
}

constexpr Kind s32{32, true}, u32{32, false}, s16x2{16, true}, u16x2{16, false};

#define IS(call, kind, most, form, relu) (unsigned(call) == model(kind, most, form, relu, a, b, c))
#define PLAIN(name, most, kind)                                                                    \
  (IS(__vi##name##3_##kind(a, b, c), kind, most, kThree, false) &&                                 \
   IS(__viadd##name##_##kind(a, b, c), kind, most, kSum, false))
#define RELU(name, most, kind)                                                                     \
  (IS(__vi##name##_##kind##_relu(a, b), kind, most, kTwo, true) &&                                 \
   IS(__vi##name##3_##kind##_relu(a, b, c), kind, most, kThree, true) &&                           \
   IS(__viadd##name##_##kind##_relu(a, b, c), kind, most, kSum, true))
#define WORD(name, most, kind)                                                                     \
  (IS(word = __vib##name##_##kind(a, b, &low), kind, most, kTwo, false) && low == (word == a))
#define HALVES(name, most, kind)                                                                   \
  (IS(word = __vib##name##_##kind(a, b, &high, &low), kind, most, kTwo, false) &&                  \
   low == !((word ^ a) << 16) && high == !((word ^ a) >> 16))
#define ALL(name, most)                                                                            \
  (PLAIN(name, most, s32) && PLAIN(name, most, u32) && PLAIN(name, most, s16x2) &&                 \
   PLAIN(name, most, u16x2) && RELU(name, most, s32) && RELU(name, most, s16x2) &&                 \
   WORD(name, most, s32) && WORD(name, most, u32) && HALVES(name, most, s16x2) &&                  \
   HALVES(name, most, u16x2))

// Some operands are equal in one half or in both.
__host__ __device__ bool agree(unsigned index) {
  unsigned a = scramble(index), c = scramble(index + 2000), word;
  unsigned b = a ^ (scramble(index + 1000) & ((index & 1) * 0xffff | (index & 2) / 2 * 0xffff0000));
  bool high, low;
  return ALL(min, false) && ALL(max, true);
}

#undef ALL
#undef HALVES
#undef WORD
#undef RELU
#undef PLAIN
#undef IS

__global__ void agree_all() {
  Verdict verdict;
  REQUIRE(agree(threadIdx.x));
}

CASE(dpx_intrinsics) {
  for (unsigned index = 0; index < 512; index++) EXPECT(agree(index));
  agree_all<<<1, 512>>>();
  PASSED();
}

}
