// What the cases share. They use nothing of Heddle's, so nvcc can build them for a GPU too.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <vector>

struct Case {
  const char *name;
  void (*run)();
  Case *next;
  static inline Case *all;
  static inline int failures;
  Case(const char *name, void (*run)()) : name(name), run(run), next(all) { all = this; }
};

#define CASE(name)                                                                                 \
  static void run_##name();                                                                        \
  static Case case_##name(#name, run_##name);                                                      \
  static void run_##name()

#define EXPECT(condition)                                                                          \
  ((condition) ? 0 : (printf("%s:%d: %s\n", __FILE__, __LINE__, #condition), ++Case::failures))

inline void expect_status(const char *file, int line, cudaError_t got, cudaError_t want) {
  if (got == want) return;
  printf("%s:%d: got %s (%s)\n", file, line, cudaGetErrorName(got), cudaGetErrorString(got));
  Case::failures++;
}
#define CHECK(call) expect_status(__FILE__, __LINE__, call, cudaSuccess)
#define FAILS(call, error) (expect_status(__FILE__, __LINE__, call, error), cudaGetLastError())

// A kernel that checks itself declares `Verdict verdict`, and its launch is followed by PASSED().
__device__ int last_failed_line;
struct Verdict {
  int line = 1;
  __device__ ~Verdict() { atomicMax(&last_failed_line, line); }
};
#define REQUIRE(...) (verdict.line = (__VA_ARGS__) ? verdict.line : __LINE__)
#define PASSED() passed(__FILE__, __LINE__)

inline void passed(const char *file, int host_line) {
  int line = 0, none = 0;
  expect_status(file, host_line, cudaGetLastError(), cudaSuccess);
  expect_status(file, host_line, cudaMemcpyFromSymbol(&line, last_failed_line, 4), cudaSuccess);
  cudaMemcpyToSymbol(last_failed_line, &none, sizeof none);
  if (line == 1) return;
  printf("%s:%d: %s\n", file, line ? line : host_line, line ? "failed in a kernel" : "no thread ran");
  Case::failures++;
}

__host__ __device__ inline unsigned scramble(unsigned i) {
  unsigned v = (i + 1) * 0x6d2f41a7u;
  v = (v ^ (v >> 15)) * 0x3b58c9e5u;
  return v ^ (v >> 14);
}

inline std::vector<unsigned> scrambled(size_t n) {
  std::vector<unsigned> values(n);
  for (size_t i = 0; i < n; i++) values[i] = scramble(i);
  return values;
}

template <class T> T *zeros(size_t n) {
  T *device;
  CHECK(cudaMalloc(&device, n * sizeof(T)));
  CHECK(cudaMemset(device, 0, n * sizeof(T)));
  return device;
}

template <class T> T *upload(const std::vector<T> &values) {
  T *device = zeros<T>(values.size());
  CHECK(cudaMemcpy(device, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice));
  return device;
}

template <class T> std::vector<T> download(const T *device, size_t n) {
  CHECK(cudaGetLastError());
  std::vector<T> values(n);
  CHECK(cudaMemcpy(values.data(), device, n * sizeof(T), cudaMemcpyDeviceToHost));
  return values;
}

template <class T> void expect(const char *label, size_t index, T got, T want) {
  if (got == want) return;
  printf("%s[%zu]: got %.20Lg, expected %.20Lg\n", label, index, (long double)got, (long double)want);
  exit(1);
}

template <class T> void compare(const char *label, const T *device, const std::vector<T> &want) {
  std::vector<T> got = download(device, want.size());
  for (size_t i = 0; i < want.size(); i++) expect(label, i, got[i], want[i]);
}
