// Sums an array with warp shuffles. Run it as: heddle run examples/warp_sum.cu
#include <cstdio>

__global__ void sum(const int *values, int count, unsigned long long *total) {
    unsigned long long partial = 0;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
        partial += values[i];
    for (int distance = warpSize / 2; distance > 0; distance /= 2)
        partial += __shfl_down_sync(0xffffffff, partial, distance);
    if (threadIdx.x % warpSize == 0) atomicAdd(total, partial);
}

static bool failed(cudaError_t status) {
    if (status != cudaSuccess) fprintf(stderr, "%s\n", cudaGetErrorString(status));
    return status != cudaSuccess;
}

int main() {
    const int count = 1 << 20;
    int *values;
    unsigned long long *total;
    if (failed(cudaMallocManaged(&values, count * sizeof *values))) return 1;
    if (failed(cudaMallocManaged(&total, sizeof *total))) return 1;
    for (int i = 0; i < count; i++) values[i] = i;
    *total = 0;

    sum<<<16, 256>>>(values, count, total);
    if (failed(cudaGetLastError()) || failed(cudaDeviceSynchronize())) return 1;
    printf("the sum is %llu\n", *total);
    cudaFree(values);
    cudaFree(total);
}
