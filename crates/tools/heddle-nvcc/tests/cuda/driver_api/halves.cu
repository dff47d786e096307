extern "C" __device__ int triple(int value);

#ifdef CALLER
extern "C" __global__ void call(int *values, int step) { values[threadIdx.x] = triple(step); }
#else
extern "C" __device__ int triple(int value) { return 3 * value; }
#endif
