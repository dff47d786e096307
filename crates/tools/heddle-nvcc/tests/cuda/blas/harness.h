// What the tests of cuBLAS share. They use nothing of Heddle's, so nvcc can build them for a GPU too.
//
// Each case runs twice. First its calls are made directly, with scalars on the host. Then their
// `_64` forms are captured into graphs, with scalars and lists of pointers on the device that are
// filled in only after the capture.
#pragma once

#include <cublasLt.h>
#include <cublas_v2.h>
#include <cuda_fp8.h>
#include <cuda_runtime.h>

#include <cmath>
#include <complex>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <vector>

using Number = std::complex<double>;
using Op = cublasOperation_t;
// A matrix of the reference. A vector is its first column.
using View = std::function<Number(int, int)>;

inline cublasHandle_t handle;
inline cudaStream_t stream;
inline bool captured;
// That of the elements, for the functions with a letter.
inline cudaDataType type;
inline std::vector<std::function<void()>> after_capture;
inline std::vector<void *> allocations;

[[noreturn]] inline void fail(const char *file, int line, const char *what) {
  printf("%s:%d: %s (type %d, %s)\n", file, line, what, type, captured ? "captured" : "direct");
  exit(1);
}
#define EXPECT(...) ((__VA_ARGS__) ? void() : fail(__FILE__, __LINE__, #__VA_ARGS__))
#define OK(...) EXPECT((__VA_ARGS__) == 0)

inline std::vector<void (*)()> cases;
#define CASE(name)                                                                                 \
  static void name();                                                                              \
  static bool name##_is_listed = (cases.push_back(name), true);                                    \
  static void name()

#define EACH(name, ...) for (auto name : {__VA_ARGS__})
#define EACH_TYPE EACH(each, CUDA_R_32F, CUDA_R_64F, CUDA_C_32F, CUDA_C_64F) if (type = each, true)
#define EACH_OP(name) EACH(name, CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C)
#define EACH_FILL EACH(uplo, CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER)
#define EACH_DIAG EACH(diag, CUBLAS_DIAG_NON_UNIT, CUBLAS_DIAG_UNIT)
#define EACH_SIDE EACH(side, CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT)

inline bool is_complex(cudaDataType t = type) { return t == CUDA_C_32F || t == CUDA_C_64F; }
inline bool is_double(cudaDataType t = type) { return t == CUDA_R_64F || t == CUDA_C_64F; }
inline cudaDataType real_type() { return is_double() ? CUDA_R_64F : CUDA_R_32F; }

// Becomes whatever pointer a function takes.
struct Pointer {
  void *address;
  template <class T> operator T *() const { return (T *)address; }
};

inline Pointer allocate(size_t bytes) {
  OK(cudaMallocManaged(&allocations.emplace_back(), bytes + 1));
  return {memset(allocations.back(), 0xff, bytes)};
}

template <class F> auto visit(cudaDataType t, void *start, F f) {
  switch (t) {
  case CUDA_R_32F: return f((float *)start);
  case CUDA_R_64F: return f((double *)start);
  case CUDA_C_32F: return f((std::complex<float> *)start);
  case CUDA_R_16F: return f((__half *)start);
  case CUDA_R_16BF: return f((__nv_bfloat16 *)start);
  case CUDA_R_8F_E4M3: return f((__nv_fp8_e4m3 *)start);
  case CUDA_R_8F_E5M2: return f((__nv_fp8_e5m2 *)start);
  case CUDA_R_8I: return f((signed char *)start);
  case CUDA_R_32I: return f((int *)start);
  default: return f((Number *)start);
  }
}

inline Number load(cudaDataType t, void *start, long i = 0) {
  return visit(t, start, [&](auto *p) -> Number {
    if constexpr (std::is_constructible_v<Number, decltype(*p)>) return Number(p[i]);
    else return float(p[i]);
  });
}

inline void store(cudaDataType t, void *start, long i, Number x) {
  visit(t, start, [&](auto *p) {
    using T = std::remove_reference_t<decltype(*p)>;
    if constexpr (std::is_constructible_v<T, Number>) p[i] = T(x);
    else if constexpr (std::is_integral_v<T>) p[i] = fmin(fmax(rint(x.real()), std::numeric_limits<T>::min()), std::numeric_limits<T>::max());
    else p[i] = T(x.real());
  });
}

inline size_t size_of(cudaDataType t) { return visit(t, 0, [](auto *p) { return sizeof *p; }); }

inline Number rounded(cudaDataType t, Number x) {
  Number room;
  return store(t, &room, 0, x), load(t, &room);
}

// Small multiples of a quarter, so that sums of products are exact in any order.
inline Number random_number(cudaDataType t = type) {
  auto part = [] { return (rand() % 15 - 7) / 4.0; };
  return t == CUDA_R_8I || t == CUDA_R_32I ? rand() % 256 - 128 : Number(part(), is_complex(t) ? part() : 0);
}

// Device memory, and what all of it should hold: gaps must stay as they are.
struct Array {
  cudaDataType t;
  Pointer start;
  std::vector<Number> want;
  // Where an element of a member of the batch lies.
  long first = 0, down = 1, ld = 0, stride = 0;

  Array(size_t length, cudaDataType t = type) : t(t), start(allocate(length * size_of(t))), want(length) {
    for (size_t i = 0; i < length; i++) put(i, random_number(t));
  }
  template <class T> operator T *() const { return start; }

  long place(int i, int j, int member = 0) const { return first + i * down + j * ld + member * stride; }
  void put(long i, Number x) { store(t, start, i, x), want[i] = load(t, start, i); }
  void set(int i, int j, Number x, int member = 0) { put(place(i, j, member), x); }
  void expect(int i, int j, Number x, int member = 0) { want[place(i, j, member)] = rounded(t, x); }
  void spoil() { for (size_t i = 0; i < want.size(); i++) put(i, Number(NAN, NAN)); }
  Number found(int i, int j, int member = 0) const { return load(t, start, place(i, j, member)); }

  // What is expected at this moment.
  View view(int member = 0) const {
    return [all = want, first = place(0, 0, member), down = down, ld = ld](int i, int j) {
      return all[first + i * down + j * ld];
    };
  }
  void expect(int rows, int columns, const View &result, int member = 0) {
    for (int j = 0; j < columns; j++)
      for (int i = 0; i < rows; i++) expect(i, j, result(i, j), member);
  }
  // Exactly, unless the function has to round.
  bool is_right(double tolerance = 0) const {
    for (size_t i = 0; i < want.size(); i++) {
      Number got = load(t, start, i);
      if (std::isnan(want[i].real()) ? std::isnan(got.real())
                                     : abs(got - want[i]) <= tolerance * (1 + abs(want[i]))) continue;
      printf("[%zu] is %g%+gi, not %g%+gi\n", i, got.real(), got.imag(), want[i].real(), want[i].imag());
      return false;
    }
    return true;
  }
};

inline double rounding() { return is_double() ? 1e-12 : 1e-4; }

inline Array matrix(int rows, int columns, int count = 1, cudaDataType t = type) {
  long ld = rows + 3, stride = ld * columns + 5;
  Array a(stride * count, t);
  return a.ld = ld, a.stride = stride, a;
}

// One that has this shape after `op`.
inline Array operand(Op op, int rows, int columns, int count = 1, cudaDataType t = type) {
  return op == CUBLAS_OP_N ? matrix(rows, columns, count, t) : matrix(columns, rows, count, t);
}

inline Array vector(int length, int step, int count = 1, cudaDataType t = type) {
  long stride = length * abs(step) + 2;
  Array x(stride * count, t);
  return x.first = step < 0 ? (length - 1) * -step : 0, x.down = step, x.stride = stride, x;
}

inline void in_time(std::function<void()> write) { captured ? after_capture.push_back(write) : write(); }

inline Pointer scalar(Number x, cudaDataType t = type) {
  Pointer place = allocate(sizeof x);
  in_time([=] { store(t, place, 0, x); });
  return place;
}

inline Pointer list(const Array &a, int count) {
  Pointer place = allocate(count * sizeof(void *));
  in_time([=, start = (char *)a, bytes = a.stride * size_of(a.t)] {
    for (int i = 0; i < count; i++) ((void **)place.address)[i] = start + i * bytes;
  });
  return place;
}

inline void begin() {
  if (captured) OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
}

inline bool end(cublasStatus_t status) {
  if (captured) {
    cudaGraph_t graph;
    cudaGraphExec_t exec;
    OK(cudaStreamEndCapture(stream, &graph));
    OK(cudaGraphInstantiate(&exec, graph));
    for (auto &write : after_capture) write();
    after_capture.clear();
    OK(cudaGraphLaunch(exec, stream));
    OK(cudaGraphExecDestroy(exec));
    OK(cudaGraphDestroy(graph));
  }
  OK(cudaStreamSynchronize(stream));
  return status == CUBLAS_STATUS_SUCCESS;
}

// Makes a call, and waits for it.
#define RUN(...) (begin(), end(__VA_ARGS__) ? void() : fail(__FILE__, __LINE__, "the call failed"))
#define NARROW(name, ...) cublas##name(handle, __VA_ARGS__)
#define WIDE(name, ...) (captured ? NARROW(name##_64, __VA_ARGS__) : NARROW(name, __VA_ARGS__))
#define TWO(form, s, d, ...) (is_double() ? form(d, __VA_ARGS__) : form(s, __VA_ARGS__))
#define FOUR(form, s, d, c, z, ...) (is_complex() ? TWO(form, c, z, __VA_ARGS__) : TWO(form, s, d, __VA_ARGS__))
#define ANY(name, ...) FOUR(WIDE, S##name, D##name, C##name, Z##name, __VA_ARGS__)
#define ANY_NARROW(name, ...) FOUR(NARROW, S##name, D##name, C##name, Z##name, __VA_ARGS__)
#define REAL_OR_COMPLEX(r, c, ...) FOUR(WIDE, S##r, D##r, C##c, Z##c, __VA_ARGS__)
#define COMPLEX(name, ...) TWO(WIDE, C##name, Z##name, __VA_ARGS__)

inline View apply(Op op, View a) {
  if (op == CUBLAS_OP_N) return a;
  return [=](int i, int j) { return op == CUBLAS_OP_C ? conj(a(j, i)) : a(j, i); };
}

inline View product(View a, View b, int depth) {
  return [=](int i, int j) {
    Number sum = 0;
    for (int k = 0; k < depth; k++) sum += a(i, k) * b(k, j);
    return sum;
  };
}

// A term with the factor zero is not read.
inline View sum(Number alpha, View a, Number beta, View b) {
  return [=](int i, int j) { return (alpha == 0.0 ? 0 : alpha * a(i, j)) + (beta == 0.0 ? 0 : beta * b(i, j)); };
}

inline Number factor(cudaDataType t = type) { return is_complex(t) ? Number(1.5, -0.5) : 1.5; }

inline bool has(cublasFillMode_t uplo, int i, int j) { return uplo == CUBLAS_FILL_MODE_LOWER ? i >= j : i <= j; }

// The whole matrix that a triangle stands for.
inline View mirrored(cublasFillMode_t uplo, bool hermitian, View a) {
  return [=](int i, int j) -> Number {
    if (i == j && hermitian) return a(i, i).real();
    return has(uplo, i, j) ? a(i, j) : hermitian ? conj(a(j, i)) : a(j, i);
  };
}

inline View triangular(cublasFillMode_t uplo, cublasDiagType_t diag, View a) {
  return [=](int i, int j) { return i == j && diag == CUBLAS_DIAG_UNIT ? 1 : has(uplo, i, j) ? a(i, j) : 0; };
}

// An element of a matrix whose triangles are well conditioned.
inline Number dominant(int i, int j) { return i == j ? 2.0 * factor() : random_number() / 32.0; }
