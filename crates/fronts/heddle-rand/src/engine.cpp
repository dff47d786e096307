// The other side of engine.rs, which describes these types and functions.

#include <cstddef>
#include <cstdint>

#include <heddle/random/distributions.h>

namespace {

enum class Engine : uint32_t { Xorwow, Mrg32k3a, Philox };
enum class Family : uint32_t { Bits, Uniform, Normal, LogNormal, Poisson };

struct Distribution {
  Family kind;
  bool is_wide;
  double mean, deviation;
};

union Lane {
  curandStateXORWOW xorwow;
  curandStateMRG32k3a mrg;
  curandStatePhilox4_32_10 philox;
};
static_assert(sizeof(Lane) == 64 && alignof(Lane) == 16);

// Calls `body` with the member of a lane that the engine uses.
template <class Body> void with_member(Engine engine, Body body) {
  switch (engine) {
  case Engine::Xorwow: return body(&Lane::xorwow);
  case Engine::Mrg32k3a: return body(&Lane::mrg);
  case Engine::Philox: return body(&Lane::philox);
  }
}

template <class State> void next_subsequence(State *state) { skipahead_sequence(1, state); }
void next_subsequence(curandStateMRG32k3a *state) { skipahead_subsequence(1, state); }

// `state(i)` is the generator of value i.
template <class States> void fill(const Distribution &from, States state, size_t count, void *output) {
  auto each = [&](auto draw) {
    auto *values = static_cast<decltype(draw(state(0))) *>(output);
    for (size_t i = 0; i < count; i++) values[i] = draw(state(i));
  };
  auto by_width = [&](auto narrow, auto wide) { from.is_wide ? each(wide) : each(narrow); };
  const double mean = from.mean, deviation = from.deviation;
  switch (from.kind) {
  case Family::Bits: return each([](auto *s) { return curand(s); });
  case Family::Uniform:
    return by_width([](auto *s) { return curand_uniform(s); },
                    [](auto *s) { return curand_uniform_double(s); });
  case Family::Normal:
    return by_width([=](auto *s) { return float(mean) + float(deviation) * curand_normal(s); },
                    [=](auto *s) { return mean + deviation * curand_normal_double(s); });
  case Family::LogNormal:
    return by_width([=](auto *s) { return curand_log_normal(s, float(mean), float(deviation)); },
                    [=](auto *s) { return curand_log_normal_double(s, mean, deviation); });
  case Family::Poisson: return each([=](auto *s) { return curand_poisson(s, mean); });
  }
}

template <class Word>
void fill_sobol(const Distribution &from, const uint64_t *vectors, uint64_t scramble, uint64_t point,
                size_t count, void *output) {
  constexpr int bits = 8 * sizeof(Word);
  Word upper[bits];
  for (int bit = 0; bit < bits; bit++) upper[bit] = Word(vectors[bit] >> (64 - bits));
  __heddle_sobol<Word> state;
  __heddle_sobol_start<Word>(&state, upper, Word(scramble >> (64 - bits)), Word(point));
  fill(from, [&](size_t) { return &state; }, count, output);
}

} // namespace

extern "C" {

void heddle_rand_start(Engine engine, uint64_t seed, uint64_t subsequence, uint64_t offset, Lane *lanes,
                       size_t count) {
  with_member(engine, [&](auto member) {
    curand_init(seed, subsequence, offset, &(lanes->*member));
    for (size_t i = 1; i < count; i++) {
      lanes[i] = lanes[i - 1];
      next_subsequence(&(lanes[i].*member));
    }
  });
}

void heddle_rand_draw(Engine engine, const Distribution *from, Lane *lanes, size_t run, size_t first,
                      size_t count, void *output) {
  const int shift = __builtin_ctzll(run);
  with_member(engine, [&](auto member) {
    fill(*from, [=](size_t i) { return &(lanes[(first + i) >> shift].*member); }, count, output);
  });
}

void heddle_rand_sobol(bool is_wide, const Distribution *from, const uint64_t *vectors, uint64_t scramble,
                       uint64_t point, size_t count, void *output) {
  auto *fill = is_wide ? fill_sobol<unsigned long long> : fill_sobol<unsigned>;
  fill(*from, vectors, scramble, point, count, output);
}
}
