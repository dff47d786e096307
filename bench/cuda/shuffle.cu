// The sums of `reduce_tree`, by shuffles within each warp and then over the warps' results.

static __device__ int warp_sum(int value) {
    for (int step = warpSize / 2; step > 0; step /= 2) value += __shfl_down_sync(~0u, value, step);
    return value;
}

extern "C" __global__ void reduce_tree(const int *in, int *sums) {
    __shared__ int part[32];
    unsigned lane = threadIdx.x % warpSize, warp = threadIdx.x / warpSize;
    int sum = warp_sum(in[blockIdx.x * blockDim.x + threadIdx.x]);
    if (lane == 0) part[warp] = sum;
    __syncthreads();
    if (warp == 0) {
        sum = warp_sum(lane < blockDim.x / warpSize ? part[lane] : 0);
        if (lane == 0) sums[blockIdx.x] = sum;
    }
}
