// libcu++ as it comes: atomics, waiting, asynchronous copies and complex numbers.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/latch>
#include <cuda/pipeline>
#include <cuda/ptx>
#include <cuda/semaphore>
#include <cuda/std/complex>
#include <cuda_fp8.h>

#include "cases/check.h"

namespace cg = cooperative_groups;
constexpr int kThreads = 96;
constexpr auto kBlock = cuda::thread_scope_block, kDevice = cuda::thread_scope_device;

struct Totals {
  int sum, least;
  unsigned long long bits;
  float real;
  double most;
  short narrow;
  unsigned char byte;
};

template <cuda::thread_scope Scope> __global__ void accumulate(Totals *totals) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  cuda::atomic_ref<int, Scope>(totals->sum) += t;
  cuda::atomic_ref<int, Scope>(totals->least).fetch_min(-t, cuda::memory_order_relaxed);
  cuda::atomic_ref<unsigned long long, Scope>(totals->bits).fetch_or(1ull << t % 64, cuda::memory_order_release);
  cuda::atomic_ref<float, Scope>(totals->real).fetch_add(0.5f, cuda::memory_order_acq_rel);
  cuda::atomic_ref<double, Scope>(totals->most).fetch_max(t);
  cuda::atomic_ref<short, Scope>(totals->narrow).fetch_sub(1);
  cuda::atomic_ref<unsigned char, Scope> byte(totals->byte);
  for (unsigned char old = byte.load(); !byte.compare_exchange_weak(old, old + 1);) {
  }
}

template <cuda::thread_scope Scope> void check_atomics(int blocks) {
  Totals *totals = zeros<Totals>(1);
  accumulate<Scope><<<blocks, kThreads>>>(totals);
  Totals got = download(totals, 1)[0];
  int n = blocks * kThreads;
  EXPECT(got.sum == n * (n - 1) / 2 && got.least == 1 - n && got.bits == ~0ull && got.real == n / 2);
  EXPECT(got.most == n - 1 && got.narrow == -n && got.byte == n % 256);
}

CASE(atomics_at_each_scope) {
  check_atomics<kBlock>(1);
  check_atomics<kDevice>(5);
  check_atomics<cuda::thread_scope_system>(5);
}

struct Meeting {
  cuda::latch<kDevice> everyone{2 * kThreads};
  cuda::barrier<kDevice> rounds{2 * kThreads};
  cuda::binary_semaphore<kDevice> lock{1};
  cuda::counting_semaphore<kDevice, 3> seats{3};
  cuda::atomic<int, kDevice> seated{0};
  cuda::std::atomic<int> turn{0};
  int guarded = 0, posted[2 * kThreads] = {};
};

__global__ void prepare(Meeting *meeting) { new (meeting) Meeting; }

__global__ void meet(Meeting *meeting) {
  Verdict verdict;
  int t = blockIdx.x * blockDim.x + threadIdx.x, other = 2 * kThreads - 1 - t;
  cuda::atomic<int, cuda::thread_scope_thread> own(t);
  REQUIRE(own.exchange(1) == t && ++own == 2);

  meeting->lock.acquire();
  meeting->guarded++;
  meeting->lock.release();
  meeting->seats.acquire();
  REQUIRE(++meeting->seated <= 3);
  meeting->seated--;
  meeting->seats.release();
  meeting->everyone.arrive_and_wait();
  REQUIRE(meeting->guarded == 2 * kThreads);

  for (int round = 1; round < 4; round++) {
    meeting->posted[t] = t * round;
    meeting->rounds.arrive_and_wait();
    REQUIRE(meeting->posted[other] == other * round);
    meeting->rounds.wait(meeting->rounds.arrive());
  }
  if (other == 0) meeting->turn = 7, meeting->turn.notify_all();
  meeting->turn.wait(0);
  REQUIRE(meeting->turn == 7);
}

CASE(latches_barriers_and_semaphores) {
  Meeting *meeting = zeros<Meeting>(1);
  prepare<<<1, 1>>>(meeting);
  meet<<<2, kThreads>>>(meeting);
  PASSED();
}

constexpr int kBatches = 5;

// Each of these sums the words that another thread has copied.
__global__ void copy_with_a_barrier(const unsigned *from, unsigned *sums) {
  __shared__ alignas(16) unsigned tile[kThreads];
  __shared__ cuda::barrier<kBlock> barrier;
  auto block = cg::this_thread_block();
  if (block.thread_rank() == 0) init(&barrier, block.size());
  block.sync();
  for (int batch = 0; batch < kBatches; batch++, from += kThreads) {
    if (batch % 2) cuda::memcpy_async(block, tile, from, cuda::aligned_size_t<16>(sizeof tile), barrier);
    else cuda::memcpy_async(tile + threadIdx.x, from + threadIdx.x, sizeof *tile, barrier);
    barrier.arrive_and_wait();
    sums[threadIdx.x] += tile[kThreads - 1 - threadIdx.x];
    barrier.wait(barrier.arrive());
  }
}

__global__ void copy_with_a_pipeline(const unsigned *from, unsigned *sums) {
  __shared__ unsigned tiles[2][kThreads];
  __shared__ cuda::pipeline_shared_state<kBlock, 2> state;
  auto block = cg::this_thread_block();
  auto pipeline = cuda::make_pipeline(block, &state);
  for (int batch = 0, fetched = 0; batch < kBatches; batch++) {
    for (; fetched < min(batch + 2, kBatches); fetched++) {
      pipeline.producer_acquire();
      cuda::memcpy_async(block, tiles[fetched % 2], from + fetched * kThreads, sizeof *tiles, pipeline);
      pipeline.producer_commit();
    }
    pipeline.consumer_wait();
    sums[threadIdx.x] += tiles[batch % 2][kThreads - 1 - threadIdx.x];
    pipeline.consumer_release();
  }
}

__global__ void copy_by_thread_and_by_group(const unsigned *from, unsigned *sums) {
  __shared__ unsigned tile[kThreads];
  auto block = cg::this_thread_block();
  auto pipeline = cuda::make_pipeline();
  for (int batch = 0; batch < kBatches; batch++, from += kThreads) {
    if (batch % 2) {
      cg::memcpy_async(block, tile, from, cuda::aligned_size_t<4>(sizeof tile));
    } else {
      pipeline.producer_acquire();
      cuda::memcpy_async(tile + threadIdx.x, from + threadIdx.x, sizeof *tile, pipeline);
      pipeline.producer_commit();
      cuda::pipeline_consumer_wait_prior<0>(pipeline);
      pipeline.consumer_release();
    }
    cg::wait(block);
    sums[threadIdx.x] += tile[kThreads - 1 - threadIdx.x];
    block.sync();
  }
}

CASE(asynchronous_copies) {
  std::vector<unsigned> words = scrambled(kBatches * kThreads), want(kThreads);
  for (size_t i = 0; i < words.size(); i++) want[kThreads - 1 - i % kThreads] += words[i];
  for (auto kernel : {copy_with_a_barrier, copy_with_a_pipeline, copy_by_thread_and_by_group}) {
    unsigned *sums = zeros<unsigned>(kThreads);
    kernel<<<1, kThreads>>>(upload(words), sums);
    compare("sums", sums, want);
  }
}

// Each thread claims as many places as its rank in the block.
__global__ void claim(int *totals, int *places) {
  using Total = cuda::atomic_ref<int, kDevice>;
  auto tile = cg::tiled_partition<16>(cg::this_thread_block());
  int t = threadIdx.x, start = cg::exclusive_scan_update(tile, Total(totals[0]), t);
  for (int i = 0; i < t; i++) places[start + i]++;
  int end = cg::inclusive_scan_update(tile, Total(totals[1]), 1, cg::plus<int>());
  places[end - 1]++;
  cg::reduce_update_async(tile, Total(totals[2]), t, cg::greater<int>());
  cg::reduce_store_async(tile, Total(totals[3]), t % 16, cg::plus<int>());
  cg::reduce_store_async(tile, totals + 4, 1 << t % 16, cg::bit_or<int>());
}

CASE(groups_update_atomics) {
  constexpr int kPlaces = kThreads * (kThreads - 1) / 2;
  int *totals = upload<int>({0, kPlaces, 0, 0, 0}), *places = zeros<int>(kPlaces + kThreads);
  claim<<<1, kThreads>>>(totals, places);
  compare("totals", totals, {kPlaces, kPlaces + kThreads, kThreads - 1, 120, 0xffff});
  compare("places", places, std::vector<int>(kPlaces + kThreads, 1));
}

__constant__ int constant;

__global__ void compute(float one, const int *global) {
  Verdict verdict;
  namespace ptx = cuda::ptx;
  cuda::std::complex<double> a(3 * one, 4), b(one, -2);
  REQUIRE(a * b == cuda::std::complex<double>(11, -2) && abs(a / b - b * -1.0) < 1e-15);
  REQUIRE(abs(sqrt(a) - cuda::std::complex<double>(2, 1)) < 1e-15 && abs(exp(log(a)) - a) < 1e-14);
  cuda::std::complex<half> narrow(half(one), half(2 * one));
  REQUIRE(float((narrow * narrow).real()) == -3 && float(cuda::std::numeric_limits<half>::max()) == 65504);

  unsigned t = threadIdx.x;
  REQUIRE(ptx::get_sreg_tid_x() == t && ptx::get_sreg_lanemask_lt() == (1u << t % 32) - 1);
  REQUIRE(ptx::bmsk_clamp(t % 8, 4) == 15u << t % 8 && ptx::prmt(t, 0xab00u, 0x7750u) == (0xab00 | t));
  REQUIRE(ptx::shfl_sync_bfly(t, 1, 31, ~0u) == (t ^ 1) && ptx::bfind(t | 256) == 8);
  REQUIRE(__isConstant(&constant) && !__isGlobal(&constant) && !__isConstant(global));
}

CASE(complex_numbers_and_ptx) {
  compute<<<1, 64>>>(1, zeros<int>(1));
  PASSED();
}

int main() {
  for (Case *one = Case::all; one; one = one->next) puts(one->name), fflush(stdout), one->run();
  return Case::failures != 0;
}
