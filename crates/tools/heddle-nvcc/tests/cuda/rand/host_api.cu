// The host API: its order, its distributions, streams and statuses.
#include <functional>
#include <memory>

#define DONE(call) EXPECT((call) == CURAND_STATUS_SUCCESS)

const curandRngType_t kTypes[] = {CURAND_RNG_PSEUDO_XORWOW,           CURAND_RNG_PSEUDO_MRG32K3A,
                                  CURAND_RNG_PSEUDO_PHILOX4_32_10,    CURAND_RNG_QUASI_SOBOL32,
                                  CURAND_RNG_QUASI_SCRAMBLED_SOBOL32, CURAND_RNG_QUASI_SOBOL64,
                                  CURAND_RNG_QUASI_SCRAMBLED_SOBOL64};

struct Generator {
  curandGenerator_t handle;
  Generator(curandRngType_t type, bool on_host = false) {
    DONE((on_host ? curandCreateGeneratorHost : curandCreateGenerator)(&handle, type));
    if (type < CURAND_RNG_QUASI_DEFAULT) DONE(curandSetPseudoRandomGeneratorSeed(handle, 1234));
  }
  ~Generator() { DONE(curandDestroyGenerator(handle)); }
  operator curandGenerator_t() const { return handle; }

  // Also checks that the next value stays as it is.
  template <class T, class... P, class... A>
  std::vector<T> draw(curandStatus_t (*generate)(curandGenerator_t, T *, size_t, P...), size_t n,
                      A... a) const {
    T *memory;
    CHECK(cudaMallocManaged(&memory, (n + 1) * sizeof(T)));
    std::fill_n(memory, n + 1, T(-77));
    DONE(generate(handle, memory, n, a...));
    CHECK(cudaDeviceSynchronize());
    EXPECT(memory[n] == T(-77));
    std::vector<T> values(memory, memory + n);
    CHECK(cudaFree(memory));
    return values;
  }
};

template <class T> static bool near(const std::vector<T> &got, std::vector<double> want) {
  auto close = [](double a, double b) { return fabs(a - b) <= 2e-6 * (1 + fabs(b)); };
  return std::equal(got.begin(), got.end(), want.begin(), want.end(), close);
}

// From the outputs that NVIDIA prints with its CUDALibrarySamples.
CASE(the_host_api_gives_the_numbers_of_a_gpu) {
  auto uniform = [](curandRngType_t type) { return Generator(type).draw(curandGenerateUniform, 6); };
  auto normal = [](curandRngType_t type) { return Generator(type).draw(curandGenerateNormal, 6, 1, 2); };
  EXPECT(near(uniform(CURAND_RNG_PSEUDO_DEFAULT),
              {0.145468, 0.820181, 0.550399, 0.294830, 0.914733, 0.868979}));
  EXPECT(near(normal(CURAND_RNG_PSEUDO_XORWOW),
              {2.561947, -2.603156, 0.438303, 2.127093, -1.022666, 1.828079}));
  EXPECT(near(Generator(CURAND_RNG_PSEUDO_XORWOW).draw(curandGenerateLogNormal, 2, 1, 2),
              {12.961029, 0.074040}));
  EXPECT(near(uniform(CURAND_RNG_PSEUDO_MRG32K3A),
              {0.786752, 0.152112, 0.934182, 0.986567, 0.988028, 0.304493}));
  EXPECT(near(normal(CURAND_RNG_PSEUDO_MRG32K3A),
              {0.278692, -0.182563, -2.437073, -0.803224, 1.687799, 1.267587}));
  EXPECT(near(uniform(CURAND_RNG_PSEUDO_PHILOX4_32_10),
              {0.127208, 0.853469, 0.265649, 0.796055, 0.816736, 0.324165}));
  EXPECT(near(normal(CURAND_RNG_PSEUDO_PHILOX4_32_10),
              {-2.232981, 3.458311, -2.121081, 1.929243, 2.136910, 0.428207}));
  for (curandRngType_t type : {CURAND_RNG_QUASI_DEFAULT, CURAND_RNG_QUASI_SOBOL64}) {
    EXPECT(near(uniform(type), {0, 0.5, 0.75, 0.25, 0.375, 0.875}));
    EXPECT(near(normal(type), {-11.675915, 1, 2.348979, -0.348979, 0.362721, 3.300699}));
    EXPECT(near(Generator(type).draw(curandGeneratePoisson, 8, 10), {0, 10, 12, 8, 9, 14, 11, 6}));
  }
}

// Value n is from subsequence n / run mod lanes.
template <class State>
__global__ void in_order(const unsigned *values, unsigned count, u64 offset, unsigned lanes,
                         unsigned run) {
  Verdict verdict;
  for (unsigned i = threadIdx.x; i < count; i += 7 * blockDim.x) {
    u64 n = offset + i;
    State state;
    curand_init(1234, n / run % lanes, n / run / lanes * run + n % run, &state);
    REQUIRE(values[i] == curand(&state));
  }
}

template <class State>
static void check_order(curandRngType_t type, curandOrdering_t order, unsigned lanes, unsigned run) {
  Generator generator(type);
  const u64 offset = 0x123456789abcd;
  const unsigned count = lanes * run * 2 + 1001;
  DONE(curandSetGeneratorOrdering(generator, order));
  DONE(curandSetGeneratorOffset(generator, offset));
  DONE(curandGenerateSeeds(generator));
  in_order<State><<<1, 128>>>(upload(generator.draw(curandGenerate, count)), count, offset, lanes, run);
  PASSED();
}

CASE(pseudorandom_numbers_come_in_the_documented_order) {
  check_order<Xorwow>(CURAND_RNG_PSEUDO_XORWOW, CURAND_ORDERING_PSEUDO_BEST, 4096, 1);
  check_order<Mrg>(CURAND_RNG_PSEUDO_MRG32K3A, CURAND_ORDERING_PSEUDO_DEFAULT, 81920, 1);
  check_order<Mrg>(CURAND_RNG_PSEUDO_MRG32K3A, CURAND_ORDERING_PSEUDO_LEGACY, 4096, 1);
  check_order<Philox>(CURAND_RNG_PSEUDO_PHILOX4_32_10, CURAND_ORDERING_PSEUDO_DEFAULT, 65536, 4);
  check_order<Philox>(CURAND_RNG_PSEUDO_PHILOX4_32_10, CURAND_ORDERING_PSEUDO_LEGACY, 8192, 4);
}

// The greatest gap between the values' distribution function and the true one.
template <class T> static double gap(std::vector<T> values, std::function<double(double)> truth) {
  std::sort(values.begin(), values.end());
  double most = 0;
  for (size_t i = 0; i < values.size(); i++)
    if (i + 1 == values.size() || values[i] != values[i + 1])
      most = std::max(most, fabs((i + 1.0) / values.size() - truth(values[i])));
  return most;
}

static std::function<double(double)> poisson_function(double mean) {
  std::vector<double> sums;
  for (int k = 0; k < 2 * mean + 50; k++)
    sums.push_back((k ? sums.back() : 0) + exp(k * log(mean) - mean - lgamma(k + 1.0)));
  return [=](double k) { return sums.at(size_t(k)); };
}

// One call on the device must equal several on the host, and a start from an offset.
template <class Function, class... A>
static void check_distribution(curandRngType_t type, std::function<double(double)> truth,
                               Function generate, A... a) {
  const size_t count = 40002, parts[] = {2, 1030, 0, 38970}, offset = 33333;
  auto make = [=](bool on_host) {
    auto generator = std::make_unique<Generator>(type, on_host);
    if (type < CURAND_RNG_QUASI_DEFAULT)
      DONE(curandSetGeneratorOrdering(*generator, CURAND_ORDERING_PSEUDO_LEGACY));
    return generator;
  };
  auto whole = make(false)->draw(generate, count, a...);
  auto host = make(true);
  auto next = whole.begin();
  for (size_t part : parts) {
    auto values = host->draw(generate, part, a...);
    EXPECT(std::equal(values.begin(), values.end(), next));
    next += part;
  }
  DONE(curandSetGeneratorOffset(*host, offset));
  auto late = host->draw(generate, 6000, a...);
  EXPECT(std::equal(late.begin(), late.end(), whole.begin() + offset));
  // Chance exceeds 2.2 / sqrt(count) once in 8000 times. Sobol's points do far better.
  EXPECT(gap(whole, truth) < (type < CURAND_RNG_QUASI_DEFAULT ? 2.2 / sqrt(count) : 3e-4));
}

CASE(every_generator_gives_every_distribution) {
  auto uniform = [](double x) { return x > 0 && x <= 1 ? x : 9; };
  auto normal = [](double x) { return normcdf((x + 1) / 3); };
  auto log_normal = [=](double x) { return normal(log(x)); };
  for (curandRngType_t type : kTypes) {
    if (type < CURAND_RNG_QUASI_SOBOL64)
      check_distribution(type, [](double x) { return x / 0x1p32; }, curandGenerate);
    else check_distribution(type, [](double x) { return x / 0x1p64; }, curandGenerateLongLong);
    check_distribution(type, uniform, curandGenerateUniform);
    check_distribution(type, uniform, curandGenerateUniformDouble);
    check_distribution(type, normal, curandGenerateNormal, -1, 3);
    check_distribution(type, normal, curandGenerateNormalDouble, -1, 3);
    check_distribution(type, log_normal, curandGenerateLogNormal, -1, 3);
    check_distribution(type, log_normal, curandGenerateLogNormalDouble, -1, 3);
    for (double mean : {0.3, 63.9, 5000.5})
      check_distribution(type, poisson_function(mean), curandGeneratePoisson, mean);
  }
}

// A scrambled state without vectors gives one word for ever.
template <class Draw> static auto from_word(unsigned word, Draw draw) {
  unsigned vectors[32] = {};
  curandStateScrambledSobol32 state;
  curand_init(vectors, word, 0, &state);
  return draw(&state);
}

CASE(inversion_is_accurate_into_the_tails) {
  for (double mean : {1e-3, 9.0, 63.99, 64.0, 1000.0, 400000.0}) {
    auto below = poisson_function(mean);
    for (unsigned i = 0; i < 20000; i++) {
      unsigned word = (scramble(i) >> i % 32) ^ (i & 32 ? ~0u : 0);
      double p = (word + 0.5) / 0x1p32;
      unsigned k = from_word(word, [=](auto *state) { return curand_poisson(state, mean); });
      EXPECT(p <= below(k) + 1e-6 && (k == 0 || p >= below(k - 1) - 1e-6));
      double x = from_word(word, [](auto *state) { return curand_normal_double(state); });
      EXPECT(fabs(normcdf(-fabs(x)) / std::min(p, 1 - p) - 1) < 1e-13 && (x < 0) == (p < 0.5));
    }
  }
  unsigned long long vectors[64] = {};
  curandStateScrambledSobol64 state;
  curand_init(vectors, ~0ull, 0, &state);
  EXPECT(fabs(normcdf(-curand_normal_double(&state)) / 0x1p-53 - 1) < 1e-13);
}

constexpr int kDraws = 17;
template <class State>
__host__ __device__ void draw_all(State state, curandDiscreteDistribution_t discrete, double *out) {
  for (double value : std::initializer_list<double>{
           double(curand(&state)), curand_uniform(&state), curand_uniform_double(&state),
           curand_normal(&state), curand_normal_double(&state), curand_log_normal(&state, 1, 0.5f),
           curand_log_normal_double(&state, 1, 0.5), double(curand_poisson(&state, 3.5)),
           double(curand_poisson(&state, 900))})
    *out++ = value;
  State same = state;
  *out++ = curand_discrete(&state, discrete) == curand_poisson(&same, 12.5) ? 1 : NAN;
  if constexpr (sizeof(State) <= 64) {
    float2 a = curand_normal2(&state), b = curand_log_normal2(&state, 1, 0.5f);
    double2 c = curand_normal2_double(&state), d = curand_log_normal2_double(&state, 1, 0.5);
    for (double value : std::initializer_list<double>{a.x, a.y, b.x, b.y, c.x, c.y, d.x + d.y})
      *out++ = value;
  }
}
template <class State>
__global__ void draw_all(const State *states, curandDiscreteDistribution_t discrete, double *out) {
  draw_all(states[threadIdx.x], discrete, out + threadIdx.x * kDraws);
}

template <class State, class... A>
static void check_kernel(curandDiscreteDistribution_t discrete, A... a) {
  std::vector<State> states(99);
  std::vector<double> want(states.size() * kDraws);
  for (size_t i = 0; i < states.size(); i++) {
    curand_init(a..., 31 * i, &states[i]);
    draw_all(states[i], discrete, &want[i * kDraws]);
  }
  double *out = zeros<double>(want.size());
  draw_all<State><<<1, states.size()>>>(upload(states), discrete, out);
  std::vector<double> got = download(out, want.size());
  for (size_t i = 0; i < want.size(); i++) EXPECT(fabs(got[i] - want[i]) < 1e-5 * (1 + fabs(want[i])));
}

CASE(kernels_draw_what_the_host_does) {
  curandDiscreteDistribution_t discrete;
  curandDirectionVectors32_t *narrow;
  curandDirectionVectors64_t *wide;
  DONE(curandCreatePoissonDistribution(12.5, &discrete));
  DONE(curandGetDirectionVectors32(&narrow, CURAND_DIRECTION_VECTORS_32_JOEKUO6));
  DONE(curandGetDirectionVectors64(&wide, CURAND_SCRAMBLED_DIRECTION_VECTORS_64_JOEKUO6));
  check_kernel<Xorwow>(discrete, 1, 2);
  check_kernel<Mrg>(discrete, 1, 2);
  check_kernel<Philox>(discrete, 1, 2);
  check_kernel<curandStateSobol32>(discrete, narrow[5]);
  check_kernel<curandStateScrambledSobol64>(discrete, wide[5], 0x123456789abcdef);
  DONE(curandDestroyDistribution(discrete));
}

CASE(sobol_has_the_vectors_of_joe_and_kuo) {
  curandDirectionVectors32_t *plain, *narrow;
  curandDirectionVectors64_t *wide;
  unsigned *narrow_shifts;
  u64 *wide_shifts;
  DONE(curandGetDirectionVectors32(&plain, CURAND_DIRECTION_VECTORS_32_JOEKUO6));
  DONE(curandGetDirectionVectors32(&narrow, CURAND_SCRAMBLED_DIRECTION_VECTORS_32_JOEKUO6));
  DONE(curandGetDirectionVectors64(&wide, CURAND_DIRECTION_VECTORS_64_JOEKUO6));
  DONE(curandGetScrambleConstants32(&narrow_shifts));
  DONE(curandGetScrambleConstants64(&wide_shifts));
  // The digest is that of SciPy's vectors for 64 bits.
  u64 digest = 0;
  for (int d = 0; d < 20000; d++) {
    for (u64 vector : wide[d]) digest = (digest ^ digest >> 29) * 1000003 + vector;
    EXPECT(plain[d][31] == wide[d][31] >> 32 && narrow_shifts[d] == wide_shifts[d] >> 32);
  }
  EXPECT(digest == 0xfd4d53176893702b);

  const unsigned dimensions = 7, points = 1 << 14;
  Generator generator(CURAND_RNG_QUASI_SCRAMBLED_SOBOL32);
  DONE(curandSetQuasiRandomGeneratorDimensions(generator, dimensions));
  generator.draw(curandGenerate, dimensions * points);
  std::vector<unsigned> values = generator.draw(curandGenerate, dimensions * points);
  for (unsigned d = 0; d < dimensions; d++) {
    curandStateScrambledSobol32 state;
    curand_init(narrow[d], narrow_shifts[d], points, &state);
    for (unsigned i = 0; i < points; i++) EXPECT(values[d * points + i] == curand(&state));
  }
  // Scrambled or not, the first two dimensions have one point in each cell of a grid.
  std::vector<bool> cells(points);
  for (unsigned i = 0; i < points; i++) cells[values[i] >> 25 << 7 | values[points + i] >> 25] = true;
  EXPECT(std::count(cells.begin(), cells.end(), true) == points);
}

CASE(generation_keeps_to_its_stream_and_is_captured) {
  const size_t count = 3 * 4096;
  std::vector<unsigned> want = Generator(CURAND_RNG_PSEUDO_XORWOW).draw(curandGenerate, 3 * count);
  unsigned *values = zeros<unsigned>(count), *copy = zeros<unsigned>(count);
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  CHECK(cudaStreamCreate(&stream));
  {
    Generator generator(CURAND_RNG_PSEUDO_XORWOW);
    DONE(curandSetStream(generator, stream));
    CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    DONE(curandGenerate(generator, values, count));
    CHECK(cudaMemcpyAsync(copy, values, 4 * count, cudaMemcpyDeviceToDevice, stream));
    CHECK(cudaStreamEndCapture(stream, &graph));
  }
  compare("before the launch", values, std::vector<unsigned>(count));
  CHECK(cudaGraphInstantiate(&executable, graph, 0));
  for (auto next = want.begin(); next != want.end(); next += count) {
    CHECK(cudaGraphLaunch(executable, stream));
    compare("launch", copy, std::vector<unsigned>(next, next + count));
  }
}

CASE(bad_arguments_change_nothing) {
  Generator pseudo(CURAND_RNG_PSEUDO_XORWOW), quasi(CURAND_RNG_QUASI_SOBOL64);
  unsigned *words = zeros<unsigned>(16);
  curandGenerator_t gone = nullptr;
  curandDiscreteDistribution_t discrete = nullptr;
  curandDirectionVectors32_t *vectors = nullptr;
#define GIVES(status, call) EXPECT((call) == CURAND_STATUS_##status)
  GIVES(TYPE_ERROR, curandCreateGenerator(&gone, CURAND_RNG_TEST));
  GIVES(TYPE_ERROR, curandCreateGeneratorHost(&gone, CURAND_RNG_PSEUDO_MT19937));
  GIVES(OUT_OF_RANGE, curandCreatePoissonDistribution(0, &discrete));
  GIVES(OUT_OF_RANGE, curandGetDirectionVectors32(&vectors, CURAND_DIRECTION_VECTORS_64_JOEKUO6));
  EXPECT(!gone && !discrete && !vectors);
  gone = Generator(CURAND_RNG_PSEUDO_XORWOW);
  GIVES(NOT_INITIALIZED, curandGenerate(gone, words, 4));
  GIVES(NOT_INITIALIZED, curandDestroyGenerator(gone));
  GIVES(NOT_INITIALIZED, curandSetStream(nullptr, 0));
  GIVES(TYPE_ERROR, curandSetPseudoRandomGeneratorSeed(quasi, 1));
  GIVES(TYPE_ERROR, curandSetQuasiRandomGeneratorDimensions(pseudo, 2));
  GIVES(TYPE_ERROR, curandGenerate(quasi, words, 4));
  GIVES(TYPE_ERROR, curandGenerateLongLong(pseudo, (u64 *)words, 4));
  GIVES(OUT_OF_RANGE, curandSetQuasiRandomGeneratorDimensions(quasi, 0));
  GIVES(OUT_OF_RANGE, curandSetQuasiRandomGeneratorDimensions(quasi, 20001));
  GIVES(OUT_OF_RANGE, curandSetGeneratorOrdering(quasi, CURAND_ORDERING_PSEUDO_BEST));
  GIVES(OUT_OF_RANGE, curandSetGeneratorOrdering(pseudo, CURAND_ORDERING_QUASI_DEFAULT));
  GIVES(OUT_OF_RANGE, curandGeneratePoisson(pseudo, words, 4, 400001));
  GIVES(OUT_OF_RANGE, curandGeneratePoisson(pseudo, words, 4, NAN));
  GIVES(LENGTH_NOT_MULTIPLE, curandGenerateNormal(pseudo, (float *)words, 3, 0, 1));
  DONE(curandSetQuasiRandomGeneratorDimensions(quasi, 3));
  GIVES(LENGTH_NOT_MULTIPLE, curandGenerateUniform(quasi, (float *)words, 4));
  GIVES(LAUNCH_FAILURE, curandGenerate(pseudo, nullptr, 4));
  compare("output", words, std::vector<unsigned>(16));
  EXPECT(near(pseudo.draw(curandGenerateUniform, 1), {0.145468}));

  int version, minor;
  DONE(curandGetVersion(&version));
  DONE(curandGetProperty(MINOR_VERSION, &minor));
  EXPECT(version == CURAND_VERSION && minor == CURAND_VER_MINOR);
}
