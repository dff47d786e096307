// What nvcc lets pass.
#include "expect.h"
#include <iostream>
#include <vector>

#pragma nv_diag_suppress 177
#pragma nv_diagnostic push
#pragma unroll
template <int N> __global__ void __launch_bounds__(N, 2) sum(const __grid_constant__ int start) {
#pragma unroll
  int total = start;
#pragma unroll 2
#pragma unroll(N)
  for (int i = 0; i < N; i++) {
    _Pragma("unroll") if (i) total += i;
#pragma unroll
  }
  results[0] = total;
}
#pragma nv_diagnostic pop

#define READ(name, to) asm("mov.u32 %0, %" #name ";" : "=r"(to))
__global__ void registers() {
  unsigned lane, below, size, chosen;
  asm volatile("mov.u32 %0, %laneid;" : "=r"(lane));
  asm("mov.u32 %0, %%lanemask_lt;" : "=r"(below));
  READ(ntid.x, size);
  asm(R"({ .reg .pred %p1; setp.eq.u32 %p1, %1, 3; selp.u32 %0, 7, 0, %p1; })"
      : "=r"(chosen) : "r"(lane));
  results[lane] = 1000 * size + 100 * lane + 10 * __popc(below) + chosen;
}

#pragma clang diagnostic ignored "-Wshift-count-overflow"
template <int N> __global__ void shifts() {
  const unsigned mask = (1u << N) - 1;
  results[0] = mask, results[1] = 8u >> N, results[2] = -8 >> N;
}

template <class T> struct Printed;
template <class T> std::ostream &operator<<(std::ostream &out, const Printed<T> &) { return out; }
template <class T> struct Printed {
  friend std::ostream &operator<< <T>(std::ostream &, const Printed &);
};
template <class T> int one(int) {
  using ::abs;
  using ::nowhere;
  return abs(-1);
}

struct Late {
  void launch() { sum<2> << <1, 1 >> > (20); }
};

int main() {
  sum<4> << <2 >> 1, 1 >> > (10), EXPECT(result(), 16);
  sum<3> < < <1, 1> > >(10), EXPECT(result(), 13);
  sum<1><<<one<std::vector<std::vector<int> > >(0), 1>>>(10), EXPECT(result(), 10);
  Late().launch(), EXPECT(result(), 21);
  // The parser first tries to read this as a declaration.
  int(parsed_twice)(([] { sum<2> << <1, 1 >> > (30); }(), 1));
  EXPECT(result(), 30 + parsed_twice);
  registers<<<1, 4>>>(), EXPECT(result(2), 4220), EXPECT(result(3), 4337);
  shifts<32><<<1, 1>>>(), EXPECT(result(0), -1), EXPECT(result(1), 0), EXPECT(result(2), -1);
  return verdict();
}
