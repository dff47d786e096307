// State spaces, hints, asynchronous copies, and barriers in shared memory.
#include "ptx_check.h"

namespace ptx_memory {

__constant__ int table[4];

__device__ unsigned window(const void *pointer) { return __cvta_generic_to_shared(pointer); }

// One bit each for global, shared, local and constant memory.
__device__ unsigned space_of(const void *pointer) {
  unsigned bits = 0;
  asm("{ .reg .pred p; isspacep.global p, %1; @p or.b32 %0, %0, 1;"
      "isspacep.shared p, %1; @p or.b32 %0, %0, 2; isspacep.local p, %1; @p or.b32 %0, %0, 4;"
      "isspacep.const p, %1; @p or.b32 %0, %0, 8; }"
      : "+r"(bits)
      : "l"(pointer));
  return bits;
}

__global__ void spaces(const unsigned *in, unsigned *halves) {
  Verdict verdict;
  __shared__ unsigned cell[66];
  unsigned t = threadIdx.x, x, mine[2];
  const void *pointers[] = {in, cell + t, mine + 1, table + 3};
  REQUIRE(space_of(pointers[t % 4]) == 1 << t % 4);

  u64 policy;
  asm("createpolicy.fractional.L2::evict_last.L2::evict_first.b64 %0, %1;"
      : "=l"(policy)
      : "f"(.5f));
  asm("prefetch.global.L2::evict_last [%1];"
      "ld.global.nc.L1::no_allocate.L2::cache_hint.L2::256B.b32 %0, [%1 + %2], %3;"
      : "=r"(x)
      : "l"(in + t + 2), "n"(-8), "l"(policy));
  REQUIRE(x == scramble(t));
  asm volatile("st.shared.u32 [%0+2*4], %1;" ::"r"(window(cell) + 4 * t), "r"(x) : "memory");
  unsigned *generic;
  asm("cvta.shared.u64 %0, %1;" : "=l"(generic) : "l"(u64(window(cell + t + 2))));
  REQUIRE(generic == cell + t + 2 && *generic == x);
  asm volatile("red.global.add.noftz.f16x2 [%0], %1;" ::"l"(halves), "r"(0x40003c00) : "memory");
}

__global__ void copies(const uint4 *in) {
  Verdict verdict;
  __shared__ uint4 tile[3][64];
  unsigned t = threadIdx.x, bytes = t % 17;
  for (auto &row : tile) row[t] = make_uint4(1, 1, 1, 1);
  asm volatile("cp.async.cg.shared.global [%0], [%1], %2, %3;" ::"r"(window(tile[0] + t)),
               "l"(bytes ? in + t : nullptr), "n"(16), "r"(bytes));
  asm volatile("cp.async.ca.shared.global.L2::128B [%0], [%1], 8;" ::"r"(window(tile[1] + t)),
               "l"(in + t));
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %2, 0;"
               "cp.async.ca.shared.global [%0], [%1], 4, p; }" ::"r"(window(tile[2] + t)),
               "l"(in + t), "r"(t % 2));
  asm volatile("cp.async.commit_group; cp.async.wait_group %0;" ::"n"(0) : "memory");
  for (unsigned i = 0; i < 16; i++)
    REQUIRE(((char *)(tile[0] + t))[i] == (i < bytes ? ((char *)(in + t))[i] : 0));
  REQUIRE(tile[1][t].y == in[t].y && tile[1][t].z == 1);
  REQUIRE(tile[2][t].x == (t % 2 ? 0 : in[t].x) && tile[2][t].y == 1);
}

__device__ void init(u64 *barrier, unsigned count) {
  asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(window(barrier)), "r"(count) : "memory");
}

__device__ u64 arrive(u64 *barrier) {
  u64 state;
  asm volatile("mbarrier.arrive.b64 %0, [%1];" : "=l"(state) : "l"(barrier) : "memory");
  return state;
}

__device__ bool is_over(u64 *barrier, u64 state) {
  unsigned over;
  asm volatile("{ .reg .pred p; mbarrier.test_wait.shared.b64 p, [%1], %2; selp.b32 %0, 1, 0, p; }"
               : "=r"(over)
               : "r"(window(barrier)), "l"(state)
               : "memory");
  return over;
}

__device__ void wait_for_parity(u64 *barrier, unsigned parity) {
  asm volatile("{ .reg .pred p; again: mbarrier.test_wait.parity.shared.b64 p, [%0], %1;"
               "@!p bra again; }" ::"r"(window(barrier)), "r"(parity)
               : "memory");
}

// The last thread drops out in each round.
__global__ void rounds() {
  Verdict verdict;
  __shared__ u64 barrier;
  __shared__ unsigned cell[2][96];
  unsigned t = threadIdx.x;
  if (t == 0) init(&barrier, 96);
  __syncthreads();
  for (unsigned round = 0, last = 95; round < 5; round++, last--) {
    cell[round % 2][t] = scramble(t + round);
    if (t == last) {
      asm volatile("mbarrier.arrive_drop.shared.b64 _, [%0];" ::"r"(window(&barrier)) : "memory");
      return;
    }
    for (u64 state = arrive(&barrier); !is_over(&barrier, state);) {}
    REQUIRE(cell[round % 2][last - t] == scramble(last - t + round));
  }
}

// The last 16 threads copy for the first 48, some of which share their warp.
__global__ void pipeline(const unsigned *in) {
  Verdict verdict;
  __shared__ u64 filled, emptied;
  __shared__ unsigned stage[16];
  unsigned t = threadIdx.x;
  if (t == 0) init(&filled, 16), init(&emptied, 48);
  __syncthreads();
  for (unsigned round = 0; round < 6; round++) {
    if (t < 48) {
      wait_for_parity(&filled, round % 2);
      REQUIRE(stage[t % 16] == scramble(16 * round + t % 16));
      arrive(&emptied);
      continue;
    }
    wait_for_parity(&emptied, ~round % 2);
    asm volatile("cp.async.ca.shared.global [%0], [%1], 4;"
                 "cp.async.mbarrier.arrive.shared.b64 [%2];"
                 "cp.async.mbarrier.arrive.noinc.shared.b64 [%2];" ::"r"(window(stage + t - 48)),
                 "l"(in + 16 * round + t - 48), "r"(window(&filled))
                 : "memory");
  }
}

__global__ void counts() {
  Verdict verdict;
  __shared__ u64 barrier;
  init(&barrier, 9);
  u64 state;
  unsigned pending;
  asm volatile("mbarrier.arrive_drop.noComplete.shared.b64 _, [%2], 5;"
               "mbarrier.arrive.noComplete.shared.b64 %0, [%2], 3;"
               "mbarrier.pending_count.b64 %1, %0;"
               : "=&l"(state), "=r"(pending)
               : "r"(window(&barrier)));
  REQUIRE(pending == 4 && !is_over(&barrier, state));
  arrive(&barrier);
  REQUIRE(is_over(&barrier, state));
  for (int i = 0; i < 4; i++) {
    state = arrive(&barrier);
    REQUIRE(is_over(&barrier, state) == (i == 3));
  }
  asm volatile("mbarrier.inval.shared.b64 [%0];" ::"r"(window(&barrier)));
}

CASE(ptx_memory) {
  unsigned *in = upload(scrambled(256)), *halves = zeros<unsigned>(1);
  spaces<<<1, 64>>>(in, halves);
  PASSED();
  compare("halves", halves, {0x58005400u});
  copies<<<1, 64>>>((uint4 *)in);
  PASSED();
  rounds<<<3, 96>>>();
  PASSED();
  pipeline<<<3, 64>>>(in);
  PASSED();
  counts<<<1, 1>>>();
  PASSED();
}

}
