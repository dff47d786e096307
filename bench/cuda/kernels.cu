// Kernels of ../classic, line for line in CUDA, under the same names.

extern "C" __global__ void saxpy(const float *x, const float *y, float *z, float a, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) z[i] = a * x[i] + y[i];
}

extern "C" __global__ void sgemm_naive(const float *a, const float *b, float *c, int n) {
    int col = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= n || col >= n) return;
    float sum = 0;
    for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + col];
    c[row * n + col] = sum;
}

constexpr int T = 16;

extern "C" __global__ void sgemm_tiled(const float *a, const float *b, float *c, int n) {
    __shared__ float ta[T][T], tb[T][T];
    int x = threadIdx.x, y = threadIdx.y;
    int col = blockIdx.x * blockDim.x + x, row = blockIdx.y * blockDim.y + y;
    float sum = 0;
    for (int t = 0; t < n; t += T) {
        ta[y][x] = a[row * n + t + x];
        tb[y][x] = b[(t + y) * n + col];
        __syncthreads();
        for (int k = 0; k < T; k++) sum += ta[y][k] * tb[k][x];
        __syncthreads();
    }
    c[row * n + col] = sum;
}

extern "C" __global__ void reduce_tree(const int *in, int *sums) {
    extern __shared__ int part[];
    unsigned lid = threadIdx.x;
    part[lid] = in[blockIdx.x * blockDim.x + lid];
    __syncthreads();
    for (unsigned s = blockDim.x / 2; s > 0; s >>= 1) {
        if (lid < s) part[lid] += part[lid + s];
        __syncthreads();
    }
    if (lid == 0) sums[blockIdx.x] = part[0];
}

extern "C" __global__ void scan_local(const int *in, int *out) {
    extern __shared__ int part[];
    int lid = threadIdx.x, n = blockDim.x;
    part[lid] = in[blockIdx.x * blockDim.x + lid];
    __syncthreads();
    for (int step = 1; step < n; step *= 2) {
        int left = lid >= step ? part[lid - step] : 0;
        __syncthreads();
        part[lid] += left;
        __syncthreads();
    }
    out[blockIdx.x * blockDim.x + lid] = part[lid];
}

extern "C" __global__ void nbody_tiled(const float4 *bodies, float4 *acc) {
    extern __shared__ float4 tile[];
    int lid = threadIdx.x, size = blockDim.x, n = gridDim.x * blockDim.x;
    float4 me = bodies[blockIdx.x * blockDim.x + lid], sum = {};
    for (int t = 0; t < n; t += size) {
        tile[lid] = bodies[t + lid];
        __syncthreads();
        for (int j = 0; j < size; j++) {
            float x = tile[j].x - me.x, y = tile[j].y - me.y, z = tile[j].z - me.z;
            float inv = rsqrtf(x * x + y * y + z * z + 0.01f);
            float pull = tile[j].w * inv * inv * inv;
            sum.x += x * pull;
            sum.y += y * pull;
            sum.z += z * pull;
        }
        __syncthreads();
    }
    acc[blockIdx.x * blockDim.x + lid] = sum;
}

extern "C" __global__ void mandelbrot(int *out, int n, int limit) {
    int px = blockIdx.x * blockDim.x + threadIdx.x, py = blockIdx.y * blockDim.y + threadIdx.y;
    int count = 0;
    float cx = -2 + 2.5f * px / n, cy = -1.25f + 2.5f * py / n, x = 0, y = 0;
    while (count < limit && x * x + y * y <= 4) {
        float next = x * x - y * y + cx;
        y = 2 * x * y + cy;
        x = next;
        count++;
    }
    out[py * n + px] = count;
}

extern "C" __global__ void stencil_halo(const float *in, float *out, int n) {
    __shared__ float tile[T + 2][T + 2];
    int x = threadIdx.x + 1, y = threadIdx.y + 1;
    int gx = blockIdx.x * blockDim.x + threadIdx.x, gy = blockIdx.y * blockDim.y + threadIdx.y;
    tile[y][x] = in[gy * n + gx];
    if (x == 1) tile[y][0] = gx > 0 ? in[gy * n + gx - 1] : 0;
    if (x == T) tile[y][T + 1] = gx < n - 1 ? in[gy * n + gx + 1] : 0;
    if (y == 1) tile[0][x] = gy > 0 ? in[(gy - 1) * n + gx] : 0;
    if (y == T) tile[T + 1][x] = gy < n - 1 ? in[(gy + 1) * n + gx] : 0;
    __syncthreads();
    out[gy * n + gx] =
        0.2f * (tile[y][x] + tile[y][x - 1] + tile[y][x + 1] + tile[y - 1][x] + tile[y + 1][x]);
}

extern "C" __global__ void histogram_local(const unsigned char *in, int *bins, int n) {
    __shared__ int mine[256];
    int lid = threadIdx.x;
    mine[lid] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + lid; i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&mine[in[i]], 1);
    __syncthreads();
    atomicAdd(&bins[lid], mine[lid]);
}

static __device__ float normal_cdf(float d) {
    float k = 1 / (1 + 0.2316419f * fabsf(d));
    float poly = k * (0.31938153f + k * (-0.356563782f + k * (1.781477937f +
                 k * (-1.821255978f + k * 1.330274429f))));
    float tail = 0.39894228f * expf(-0.5f * d * d) * poly;
    return d > 0 ? 1 - tail : tail;
}

extern "C" __global__ void black_scholes(const float *spot, const float *strike,
                                         const float *years, float *call, float rate, float vol) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float spread = vol * sqrtf(years[i]);
    float d1 = (logf(spot[i] / strike[i]) + (rate + 0.5f * vol * vol) * years[i]) / spread;
    call[i] = spot[i] * normal_cdf(d1) - strike[i] * expf(-rate * years[i]) * normal_cdf(d1 - spread);
}
