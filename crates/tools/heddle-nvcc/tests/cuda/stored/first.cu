// The source of both .fatbin files, which must never be made again: later releases run them.
__constant__ int offset = 40;

extern "C" __global__ void sum(int factor) {
  __shared__ int total;
  int *mine = (int *)malloc(sizeof(int)), lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  assert(mine && clock64() > 0);
  *mine = lane * factor + (int)sqrtf(offset);
  total = offset;
  __syncthreads();
  atomicAdd(&total, __shfl_xor_sync(~0u, *mine, 1));
  int lanes = __syncthreads_count(1);
  if (threadIdx.x == 0) printf("sum %d of %d lanes\n", total, lanes);
  free(mine);
}
