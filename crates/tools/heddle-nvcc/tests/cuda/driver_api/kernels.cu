__device__ int offset = 7;
__managed__ int launches;
texture<float, 1> table;

extern "C" __global__ void add(int *values, int step) {
  values[threadIdx.x] += step + offset;
  if (threadIdx.x == 0) launches++;
}

extern "C" __global__ void look_up(float *values) {
  values[threadIdx.x] = tex1Dfetch(table, 3 - threadIdx.x);
}

extern "C" __global__ void stop() { __trap(); }
