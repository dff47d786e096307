#define OWN 2
#include "shapes.h"

__constant__ int scale = 1;
__managed__ int calls = 100;

__device__ int area(int side) {
  atomicAdd(&calls, 1);
  return side * side * scale;
}

int own_value_of_shapes() { return own_value(); }
