// The generators of curand_kernel.h, against published answers and plain references.
#include <algorithm>
#include <array>
#include <bitset>
#include <cstring>

#include <curand_kernel.h>

#include "../cases/check.h"

using u64 = unsigned long long;
using Xorwow = curandStateXORWOW_t;
using Mrg = curandStateMRG32k3a_t;
using Philox = curandStatePhilox4_32_10_t;

static_assert(sizeof(curandState) == 48 && sizeof(Mrg) == 48 && sizeof(Philox) == 64);
static_assert(sizeof(curandStateScrambledSobol32) == 140 && sizeof(curandStateSobol64_t) == 536);

// Small numbers, and then numbers of every length.
__host__ __device__ u64 distance_of(unsigned i) {
  return i < 8 ? i : (u64(scramble(i)) << 32 | scramble(~i)) >> i % 64;
}
constexpr unsigned kThreads = 333;

template <class State> __global__ void start(State *states, u64 seed) {
  unsigned i = threadIdx.x;
  curand_init(seed, distance_of(i), distance_of(kThreads - 1 - i), states + i);
}

template <class State> std::vector<State> started(u64 seed) {
  State *states = zeros<State>(kThreads);
  start<<<1, kThreads>>>(states, seed);
  return download(states, kThreads);
}

CASE(xorwow_skips_as_its_matrix_does) {
  using Bits = std::bitset<160>;
  using Matrix = std::array<Bits, 160>;
  auto times = [](const Matrix &columns, const Bits &bits) {
    Bits sum;
    for (int bit = 0; bit < 160; bit++)
      if (bits[bit]) sum ^= columns[bit];
    return sum;
  };
  auto bits_of = [](const unsigned *v) {
    Bits bits;
    for (int word = 0; word < 5; word++) bits |= Bits(v[word]) << 32 * word;
    return bits;
  };
  std::vector<Matrix> powers(67 + 64);
  for (int bit = 0; bit < 160; bit++) {
    unsigned v[6] = {};
    v[bit / 32] = 1u << bit % 32;
    unsigned t = v[0] ^ v[0] >> 2;
    v[5] = (v[4] ^ v[4] << 4) ^ (t ^ t << 1);
    powers[0][bit] = bits_of(v + 1);
  }
  for (size_t k = 1; k < powers.size(); k++)
    for (int bit = 0; bit < 160; bit++) powers[k][bit] = times(powers[k - 1], powers[k - 1][bit]);

  Xorwow first;
  curand_init(0x123456789a, 0, 0, &first);
  std::vector<Xorwow> states = started<Xorwow>(0x123456789a);
  for (unsigned i = 0; i < kThreads; i++) {
    Bits want = bits_of(first.v);
    u64 offset = distance_of(kThreads - 1 - i);
    for (int k = 0; k < 64; k++) {
      if (offset >> k & 1) want = times(powers[k], want);
      if (distance_of(i) >> k & 1) want = times(powers[67 + k], want);
    }
    EXPECT(bits_of(states[i].v) == want && states[i].d == unsigned(first.d + 362437 * offset));
  }
}

// Advances one component by `count` times 2^`doublings` steps.
static void mrg_reference(unsigned *s, bool second, u64 count, int doublings) {
  const u64 m = second ? 4294944443 : 4294967087;
  u64 a[3][3] = {{0, 1, 0}, {0, 0, 1}, {m - 810728, 1403580, 0}};
  if (second) a[2][0] = m - 1370589, a[2][1] = 0, a[2][2] = 527612;
  for (int k = 0; k < doublings + 64; k++) {
    u64 square[3][3] = {}, next[3] = {};
    for (int i = 0; i < 3; i++)
      for (int j = 0; j < 3; j++) {
        next[i] = (next[i] + a[i][j] * s[j]) % m;
        for (int l = 0; l < 3; l++) square[i][j] = (square[i][j] + a[i][l] * a[l][j]) % m;
      }
    if (k >= doublings && count >> (k - doublings) & 1) std::copy_n(next, 3, s);
    memcpy(a, square, sizeof a);
  }
}

CASE(mrg32k3a_skips_as_its_matrices_do) {
  Mrg first;
  curand_init(77, 0, 0, &first);
  std::vector<Mrg> states = started<Mrg>(77);
  for (unsigned i = 0; i < kThreads; i++) {
    Mrg want = first;
    skipahead_sequence(distance_of(i / 2), &states[i]);
    for (bool second : {false, true}) {
      unsigned *s = second ? want.s2 : want.s1;
      mrg_reference(s, second, distance_of(kThreads - 1 - i), 0);
      mrg_reference(s, second, distance_of(i), 76);
      mrg_reference(s, second, distance_of(i / 2), 127);
    }
    EXPECT(!memcmp(want.s1, states[i].s1, 12) && !memcmp(want.s2, states[i].s2, 12));
  }
}

__device__ bool is(uint4 got, uint4 want) {
  return got.x == want.x && got.y == want.y && got.z == want.z && got.w == want.w;
}

__global__ void known_answers(unsigned zero) {
  Verdict verdict;
  // Marsaglia's own starting values.
  Xorwow xorwow = {6615241 + zero, {123456789, 362436069, 521288629, 88675123, 5783321}};
  REQUIRE(curand(&xorwow) == 246875399 && curand(&xorwow) == 3690007200);

  // L'Ecuyer's RngStreams: its first number, second substream and second stream.
  Mrg mrg;
  curand_init(zero, 0, 0, &mrg);
  REQUIRE(fabs(curand_uniform_double(&mrg) - 0.1270111220) < 1e-10);
  curand_init(zero, 1, 0, &mrg);
  REQUIRE(mrg.s1[0] == 870504860 && mrg.s2[2] == 3651603887);
  curand_init(zero, 0, 0, &mrg);
  skipahead_sequence(1, &mrg);
  REQUIRE(mrg.s1[0] == 3692455944 && mrg.s2[2] == 475798818);

  // Random123's vectors.
  Philox philox;
  curand_init(zero, 0, 0, &philox);
  REQUIRE(is(curand4(&philox), {0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}));
  curand_init(0x299f31d0a4093822 + zero, 0x0370734413198a2e, 0, &philox);
  for (int quarter = 0; quarter < 4; quarter++) skipahead(0x85a308d3243f6a88, &philox);
  REQUIRE(is(curand4(&philox), {0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}));
  REQUIRE(is(curand_Philox4x32_10({~zero, ~0u, ~0u, ~0u}, {~0u, ~0u}),
             {0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}));

  // What torch.randn gives on a GPU with the seed 0.
  const float normals[] = {-0.9247f, -0.4253f, -2.6438f, 0.1452f};
  curand_init(zero, threadIdx.x, 0, &philox);
  REQUIRE(fabsf(curand_normal4(&philox).x - normals[threadIdx.x]) < 1e-4f);
}

CASE(generators_give_the_published_answers) {
  known_answers<<<1, 4>>>(0);
  PASSED();
}

// Each thread starts at another word of a block, near a carry into the subsequence.
__global__ void philox_forms(u64 seed) {
  Verdict verdict;
  Philox ones, fours, skipped;
  curand_init(seed, 5, threadIdx.x, &ones);
  for (int quarter = 0; quarter < 4; quarter++) skipahead(-2, &ones);
  curand_init(seed, 2, threadIdx.x, &skipped);
  skipahead_sequence(4, &skipped);
  fours = ones;
  for (int block = 0; block < 3; block++)
    REQUIRE(is(curand4(&fours), {curand(&ones), curand(&ones), curand(&ones), curand(&ones)}));
  skipahead(4, &skipped);
  REQUIRE(curand(&skipped) == curand(&ones));
  curand(&fours);

#define SAME_FOUR(T, name, suffix, ...)                                                                 \
  {                                                                                                     \
    auto four = curand_##name##4##suffix(&fours, ##__VA_ARGS__);                                        \
    for (T one : {four.x, four.y, four.z, four.w})                                                      \
      REQUIRE(fabs(double(one) - curand_##name##suffix(&ones, ##__VA_ARGS__)) < 1e-5);                  \
  }
  SAME_FOUR(float, uniform, )
  SAME_FOUR(double, uniform, _double)
  SAME_FOUR(float, normal, )
  SAME_FOUR(double, normal, _double)
  SAME_FOUR(float, log_normal, , 0.5f, 0.25f)
  SAME_FOUR(double, log_normal, _double, 0.5, 0.25)
  SAME_FOUR(unsigned, poisson, , 7.5)
}

CASE(philox_gives_the_same_in_fours) {
  philox_forms<<<1, 37>>>(99);
  PASSED();
}

template <class Plain, class Scrambled, class Word> __global__ void sobol_points(Word *vectors) {
  Verdict verdict;
  Word offset = threadIdx.x == 9 ? -3 : distance_of(threadIdx.x);
  Plain plain;
  Scrambled scrambled;
  curand_init(vectors, offset, &plain);
  curand_init(vectors, 0xabcdef, 1, &scrambled);
  skipahead<Scrambled *>(offset - 1, &scrambled);
  for (Word point = offset; point != offset + 9; point++) {
    Word want = 0;
    for (unsigned bit = 0; bit < 8 * sizeof(Word); bit++)
      want ^= (point ^ point >> 1) >> bit & 1 ? vectors[bit] : 0;
    REQUIRE(curand(&plain) == want && curand(&scrambled) == (want ^ 0xabcdef));
  }
}

CASE(sobol_follows_the_gray_code) {
  unsigned *vectors = upload(scrambled(128));
  sobol_points<curandStateSobol32, curandStateScrambledSobol32><<<1, 70>>>(vectors);
  sobol_points<curandStateSobol64, curandStateScrambledSobol64><<<1, 70>>>((u64 *)vectors);
  PASSED();
}
