// cuFFT against the sums that define the transform.
#include <algorithm>
#include <array>
#include <complex>

#include <cufftXt.h>

#include "../cases/check.h"

#define DONE(call) EXPECT((call) == CUFFT_SUCCESS)

using Complex = std::complex<double>;
using Sizes = std::vector<int>;
const cufftType kTypes[] = {CUFFT_C2C, CUFFT_R2C, CUFFT_C2R, CUFFT_Z2Z, CUFFT_D2Z, CUFFT_Z2D};

static int product(const Sizes &sizes) {
  int all = 1;
  for (int size : sizes) all *= size;
  return all;
}

static std::vector<Complex> by_definition(std::vector<Complex> values, const Sizes &sizes, int sign) {
  int stride = product(sizes);
  for (int n : sizes) {
    stride /= n;
    std::vector<Complex> roots(n), sums(values.size());
    for (int k = 0; k < n; k++) roots[k] = std::polar(1.0, sign * 2 * M_PI * k / n);
    for (size_t i = 0; i < values.size(); i++)
      for (int k = i / stride % n, j = 0; j < n; j++)
        sums[i] += values[i + (j - k) * stride] * roots[j * k % n];
    values = sums;
  }
  return values;
}

// One side of a transform, in cuFFT's terms.
struct Side {
  bool is_real;
  Sizes held, embed;
  int stride = 1, distance;

  Side(bool is_real, bool is_halved, bool is_padded, const Sizes &sizes)
      : is_real(is_real), held(sizes), embed(sizes) {
    int half = sizes.back() / 2 + 1;
    if (is_halved) held.back() = embed.back() = half;
    if (is_padded) embed.back() = 2 * half;
    distance = product(embed);
  }

  // Visits each element with its index in the whole signals, and its place in scalars.
  template <class Visit> void each(const Sizes &sizes, int batch, Visit visit) const {
    for (int signal = 0; signal < batch; signal++)
      for (int i = 0; i < product(held); i++) {
        int index = 0, place = 0, unit = product(held);
        for (size_t axis = 0; axis < sizes.size(); axis++) {
          int coordinate = i / (unit /= held[axis]) % held[axis];
          index = index * sizes[axis] + coordinate, place = place * embed[axis] + coordinate;
        }
        visit(signal * product(sizes) + index, (signal * distance + place * stride) * (is_real ? 1 : 2));
      }
  }
};

enum Layout { kBasic, kPadded, kStrided, kInterleaved };

static cufftResult execute(cufftHandle plan, cufftType type, void *in, void *out, int sign) {
  switch (type) {
  case CUFFT_C2C: return cufftExecC2C(plan, (cufftComplex *)in, (cufftComplex *)out, sign);
  case CUFFT_R2C: return cufftExecR2C(plan, (cufftReal *)in, (cufftComplex *)out);
  case CUFFT_C2R: return cufftExecC2R(plan, (cufftComplex *)in, (cufftReal *)out);
  case CUFFT_Z2Z: return cufftExecZ2Z(plan, (cufftDoubleComplex *)in, (cufftDoubleComplex *)out, sign);
  case CUFFT_D2Z: return cufftExecD2Z(plan, (cufftDoubleReal *)in, (cufftDoubleComplex *)out);
  default: return cufftExecZ2D(plan, (cufftDoubleComplex *)in, (cufftDoubleReal *)out);
  }
}

// Takes turns among the functions that can make the plan.
static cufftHandle plan_for(cufftType type, Sizes n, int batch, bool is_basic, Side &in, Side &out) {
  static unsigned turns;
  const int rank = n.size(), turn = scramble(turns++) % 6;
  const bool is_simple = is_basic && turn < 4 && (rank == 1 || batch == 1),
             is_made = turn % 2 || turn == 4;
  int *inembed = is_basic ? nullptr : in.embed.data(), *onembed = is_basic ? nullptr : out.embed.data();
  cufftHandle plan;
  size_t size = 1, estimate = 1;
  if (is_made) DONE(cufftCreate(&plan));
#define PLAN(form, ...)                                                                                 \
  DONE(is_made ? cufftGetSize##form(plan, __VA_ARGS__, &estimate)                                       \
               : cufftEstimate##form(__VA_ARGS__, &estimate)),                                          \
      DONE(is_made ? cufftMakePlan##form(plan, __VA_ARGS__, &size)                                      \
                   : cufftPlan##form(&plan, __VA_ARGS__))
  if (is_simple && rank == 1) PLAN(1d, n[0], type, batch);
  else if (is_simple && rank == 2) PLAN(2d, n[0], n[1], type);
  else if (is_simple) PLAN(3d, n[0], n[1], n[2], type);
  else if (turn < 4)
    PLAN(Many, rank, n.data(), inembed, in.stride, in.distance, onembed, out.stride, out.distance, type,
         batch);
  else {
    std::vector<long long> wide(n.begin(), n.end()), from(in.embed.begin(), in.embed.end()),
        to(out.embed.begin(), out.embed.end());
    const bool is_double = type > CUFFT_C2R;
    const cudaDataType complex = is_double ? CUDA_C_64F : CUDA_C_32F,
                       real = is_double ? CUDA_R_64F : CUDA_R_32F;
    auto many64 = [&](auto function, size_t *result) {
      DONE(function(plan, rank, wide.data(), is_basic ? nullptr : from.data(), in.stride, in.distance,
                    to.data(), out.stride, out.distance, type, batch, result));
    };
    auto by_types = [&](auto function, size_t *result) {
      DONE(function(plan, rank, wide.data(), is_basic ? nullptr : from.data(), in.stride, in.distance,
                    in.is_real ? real : complex, to.data(), out.stride, out.distance,
                    out.is_real ? real : complex, batch, result, complex));
    };
    if (turn == 4) many64(cufftGetSizeMany64, &estimate), many64(cufftMakePlanMany64, &size);
    else by_types(cufftXtGetSizeMany, &estimate), by_types(cufftXtMakePlanMany, &size);
  }
  if (!is_made) DONE(cufftGetSize(plan, &size));
  EXPECT(size == estimate && size != 1);
  return plan;
}

template <class T>
static void check(cufftType type, const Sizes &sizes, int batch, Layout layout, bool in_place,
                  int sign) {
  const bool from_real = type == CUFFT_R2C || type == CUFFT_D2Z,
             to_real = type == CUFFT_C2R || type == CUFFT_Z2D;
  const bool pads = in_place || layout == kPadded;
  Side in(from_real, to_real, from_real && pads, sizes), out(to_real, from_real, to_real && pads, sizes);
  if (layout == kStrided) {
    in.embed.back() += 3, in.stride = 2, in.distance = 2 * product(in.embed) + 1;
    out.embed[sizes.size() / 2]++, out.stride = 3, out.distance = 3 * product(out.embed) + 5;
  }
  if (layout == kInterleaved) in.stride = out.stride = batch, in.distance = out.distance = 1;

  std::vector<Complex> signal(product(sizes) * batch);
  for (size_t i = 0; i < signal.size(); i++)
    signal[i] = {scramble(i) % 255 - 127.0, from_real || to_real ? 0 : scramble(~i) % 255 - 127.0};
  std::vector<Complex> result = by_definition(signal, sizes, from_real || to_real ? -1 : sign);
  if (to_real) {
    std::swap(signal, result);
    for (Complex &value : result) value *= product(sizes);
  }

  const T unused = 12345;
  int scalars = 0;
  for (Side *side : {&in, &out})
    side->each(sizes, batch, [&](int, int place) { scalars = std::max(scalars, place + 9); });
  std::vector<T> input(scalars, unused);
  in.each(sizes, batch, [&](int index, int place) {
    input[place] = signal[index].real();
    if (!in.is_real) input[place + 1] = signal[index].imag();
  });
  std::vector<T> before = in_place ? input : std::vector<T>(scalars, unused);
  T *from = upload(input), *to = in_place ? from : upload(before);
  cufftHandle plan = plan_for(type, sizes, batch, layout == kBasic, in, out);
  DONE(plan % 3 ? execute(plan, type, from, to, sign) : cufftXtExec(plan, from, to, sign));
  DONE(cufftDestroy(plan));

  std::vector<T> got = download(to, scalars);
  double error = 0, norm = 0;
  out.each(sizes, batch, [&](int index, int place) {
    error += std::norm(Complex(got[place], out.is_real ? 0 : got[place + 1]) - result[index]);
    norm += std::norm(result[index]);
    std::copy_n(&got[place], out.is_real ? 1 : 2, &before[place]);
  });
  const int failures = Case::failures;
  EXPECT(sqrt(error) <= sqrt(norm) * (sizeof(T) == 4 ? 1e-6 : 1e-14));
  // In place, the padding of a real signal holds what is left of the spectrum.
  if (!(in_place && to_real)) EXPECT(got == before);
  if (!in_place) EXPECT(download(from, scalars) == input);
  if (failures != Case::failures)
    printf("type %x, rank %zu, last size %d, batch %d, layout %d, in place %d\n", type, sizes.size(),
           sizes.back(), batch, layout, in_place);
  CHECK(cudaFree(from));
  if (!in_place) CHECK(cudaFree(to));
}

CASE(every_type_size_and_layout) {
  const Sizes all[] = {{1},    {2},     {7},     {64},      {90},      {107},     {1, 6},
                       {5, 1}, {6, 35}, {19, 4}, {3, 5, 7}, {4, 1, 6}, {2, 18, 3}};
  int sign = 1;
  for (const Sizes &sizes : all)
    for (cufftType type : kTypes)
      for (Layout layout : {kBasic, kPadded, kStrided, kInterleaved})
        for (int batch : {1, 3}) {
          auto run = type > CUFFT_C2R ? check<double> : check<float>;
          run(type, sizes, batch, layout, false, sign = -sign);
          run(type, sizes, batch, layout, true, sign);
        }
}

CASE(transforms_that_workers_share) {
  check<float>(CUFFT_C2C, {33, 40, 50}, 2, kBasic, true, CUFFT_INVERSE);
  check<float>(CUFFT_C2R, {150, 201}, 3, kStrided, false, 0);
  check<double>(CUFFT_D2Z, {1009}, 37, kInterleaved, true, 0);
}

CASE(transforms_keep_to_their_stream_and_are_captured) {
  const int n = 6 * 9;
  std::vector<float> signal(n);
  for (int i = 0; i < n; i++) signal[i] = scramble(i) % 7;
  float *values = upload(signal);
  cufftComplex *spectrum = zeros<cufftComplex>(n);
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  cufftHandle plans[2];
  CHECK(cudaStreamCreate(&stream));
  DONE(cufftPlan2d(&plans[0], 6, 9, CUFFT_R2C));
  DONE(cufftCreate(&plans[1]));
  DONE(cufftSetAutoAllocation(plans[1], 0));
  size_t size;
  DONE(cufftMakePlan2d(plans[1], 6, 9, CUFFT_C2R, &size));
  DONE(cufftSetWorkArea(plans[1], zeros<char>(size + 1)));
  for (cufftHandle plan : plans) DONE(cufftSetStream(plan, stream));
  CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  DONE(cufftExecR2C(plans[0], values, spectrum));
  DONE(cufftExecC2R(plans[1], spectrum, values));
  CHECK(cudaStreamEndCapture(stream, &graph));
  for (cufftHandle plan : plans) DONE(cufftDestroy(plan));
  compare("before the launch", values, signal);
  CHECK(cudaGraphInstantiate(&executable, graph, 0));
  for (int launch = 0; launch < 2; launch++) CHECK(cudaGraphLaunch(executable, stream));
  std::vector<float> got = download(values, n);
  for (int i = 0; i < n; i++) EXPECT(fabs(got[i] / (n * n) - signal[i]) < 1e-5);
}

CASE(bad_arguments_change_nothing) {
#define GIVES(status, call) EXPECT((call) == CUFFT_##status)
  cufftHandle plan = -5, empty;
  int n[] = {4, 4, 4, 4}, small[] = {4, 3};
  long long huge[] = {1ll << 40, 1ll << 40}, four = 4;
  size_t size = 7;
  GIVES(INVALID_SIZE, cufftPlan1d(&plan, 0, CUFFT_C2C, 1));
  GIVES(INVALID_SIZE, cufftPlan1d(&plan, 8, CUFFT_C2C, -1));
  GIVES(INVALID_TYPE, cufftPlan2d(&plan, 8, 8, cufftType(0x2b)));
  GIVES(INVALID_VALUE, cufftPlan1d(nullptr, 8, CUFFT_C2C, 1));
  GIVES(INVALID_VALUE, cufftPlanMany(&plan, 4, n, nullptr, 1, 0, nullptr, 1, 0, CUFFT_C2C, 1));
  GIVES(INVALID_VALUE, cufftPlanMany(&plan, 2, n, small, 1, 16, n, 1, 16, CUFFT_C2C, 1));
  GIVES(INVALID_VALUE, cufftPlanMany(&plan, 2, n, n, 0, 16, n, 1, 16, CUFFT_C2C, 1));
  DONE(cufftCreate(&empty));
  GIVES(INVALID_SIZE,
        cufftMakePlanMany64(empty, 2, huge, nullptr, 1, 0, nullptr, 1, 0, CUFFT_C2C, 1, &size));
  huge[0] = 1ll << 54;
  GIVES(ALLOC_FAILED,
        cufftMakePlanMany64(empty, 1, huge, nullptr, 1, 0, nullptr, 1, 0, CUFFT_C2C, 1, &size));
  auto by_types = [&](cudaDataType in, cudaDataType out) {
    return cufftXtMakePlanMany(empty, 1, &four, nullptr, 1, 0, in, nullptr, 1, 0, out, 1, &size, out);
  };
  GIVES(NOT_SUPPORTED, by_types(CUDA_C_16F, CUDA_C_16F));
  GIVES(INVALID_TYPE, by_types(CUDA_C_32F, CUDA_C_64F));
  EXPECT(plan == -5 && size == 7);

  std::vector<float> ones(20, 1);
  float *values = upload(ones);
  cufftComplex *data = (cufftComplex *)values;
  DONE(cufftPlan1d(&plan, 8, CUFFT_C2C, 1));
  GIVES(INVALID_PLAN, cufftMakePlan1d(plan, 8, CUFFT_C2C, 1, &size));
  GIVES(INVALID_PLAN, cufftExecC2C(empty, data, data, CUFFT_FORWARD));
  GIVES(INVALID_PLAN, cufftExecR2C(plan, values, data));
  GIVES(INVALID_VALUE, cufftExecC2C(plan, data, data, 0));
  GIVES(INVALID_VALUE, cufftExecC2C(plan, nullptr, data, CUFFT_FORWARD));
  GIVES(INVALID_VALUE, cufftXtExec(plan, data, values + 1, CUFFT_FORWARD));
  DONE(cufftDestroy(plan));
  GIVES(INVALID_PLAN, cufftExecC2C(plan, data, data, CUFFT_FORWARD));
  GIVES(INVALID_PLAN, cufftDestroy(plan));
  GIVES(INVALID_PLAN, cufftSetStream(CUFFT_PLAN_NULL, 0));
  compare("data", values, ones);

  int version, major;
  DONE(cufftGetVersion(&version));
  DONE(cufftGetProperty(MAJOR_VERSION, &major));
  EXPECT(version == CUFFT_VERSION && major == CUFFT_VER_MAJOR);
}

int main() {
  for (Case *one = Case::all; one; one = one->next) puts(one->name), fflush(stdout), one->run();
  return Case::failures != 0;
}
