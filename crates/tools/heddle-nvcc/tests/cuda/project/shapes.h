extern __constant__ int scale;
extern __managed__ int calls;

__device__ int area(int side);
int own_value_of_shapes();

// Each file that includes this has a variable and a kernel of its own under these names.
static __device__ int own;
static __global__ void set_own() { own = OWN; }

static int own_value() {
  int value = 0;
  set_own<<<1, 1>>>();
  cudaMemcpyFromSymbol(&value, own, sizeof value);
  return value;
}
