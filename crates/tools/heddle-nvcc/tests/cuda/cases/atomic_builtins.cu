// The __nv_atomic functions.
#include "check.h"

namespace atomic_builtins {

struct alignas(4) Pair {
  short first, second;
};

struct Cells {
  int sum, least, bits, lock, guarded, flipped;
  unsigned long long most, swapped, taken;
  float rising;
  double falling;
  Pair pair;
  unsigned char byte;
  __int128 wide;
};

__global__ void update(Cells *cells) {
  Verdict verdict;
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  REQUIRE(__nv_atomic_fetch_add(&cells->sum, t, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE) >= 0);
  __nv_atomic_min(&cells->least, 5 - t, __NV_ATOMIC_ACQ_REL);
  __nv_atomic_fetch_max(&cells->most, 1ull << t % 64, __NV_ATOMIC_SEQ_CST);
  __nv_atomic_or(&cells->bits, 1 << t % 8, __NV_ATOMIC_RELEASE);
  REQUIRE(__nv_atomic_fetch_and(&cells->bits, 255, __NV_ATOMIC_ACQUIRE) >> t % 8 & 1);
  __nv_atomic_xor(&cells->flipped, t + 1, __NV_ATOMIC_CONSUME);
  __nv_atomic_add(&cells->rising, 0.5f, __NV_ATOMIC_RELAXED);
  __nv_atomic_sub(&cells->falling, 0.25, __NV_ATOMIC_RELAXED);
  auto old = __nv_atomic_exchange_n(&cells->swapped, t + 1, __NV_ATOMIC_RELAXED);
  __nv_atomic_add(&cells->taken, old, __NV_ATOMIC_RELAXED);

  Pair seen, next;
  __nv_atomic_load(&cells->pair, &seen, __NV_ATOMIC_RELAXED);
  do next = {short(seen.first + 1), short(seen.second - 2)};
  while (!__nv_atomic_compare_exchange(&cells->pair, &seen, &next, true, __NV_ATOMIC_RELAXED,
                                       __NV_ATOMIC_RELAXED));

  for (int free = 0; !__nv_atomic_compare_exchange_n(&cells->lock, &free, 1, false, __NV_ATOMIC_ACQUIRE,
                                                     __NV_ATOMIC_RELAXED);)
    free = 0;
  cells->guarded++;
  __nv_atomic_thread_fence(__NV_ATOMIC_RELEASE, __NV_THREAD_SCOPE_DEVICE);
  __nv_atomic_store_n(&cells->lock, 0, __NV_ATOMIC_RELAXED);

  __nv_atomic_store_n(&cells->byte, 200, __NV_ATOMIC_SEQ_CST);
  REQUIRE(__nv_atomic_load_n(&cells->byte, __NV_ATOMIC_ACQUIRE, __NV_THREAD_SCOPE_BLOCK) == 200);
  __nv_atomic_store_n(&cells->wide, __int128(t + 1) << 64 | (t + 1), __NV_ATOMIC_RELEASE);
  __int128 wide = __nv_atomic_load_n(&cells->wide, __NV_ATOMIC_ACQUIRE);
  REQUIRE(wide && wide >> 64 == (long long)wide);
}

CASE(atomics_with_orders_and_scopes) {
  constexpr int n = 4 * 64;
  Cells *cells = zeros<Cells>(1);
  update<<<4, 64>>>(cells);
  PASSED();
  Cells got = download(cells, 1)[0];
  EXPECT(got.sum == n * (n - 1) / 2 && got.least == 6 - n && got.most == 1ull << 63);
  EXPECT(got.bits == 255 && got.flipped == n && got.rising == n / 2 && got.falling == -n / 4);
  EXPECT(got.swapped + got.taken == n * (n + 1) / 2 && got.guarded == n && got.lock == 0);
  EXPECT(got.pair.first == n && got.pair.second == -2 * n);
}

}
