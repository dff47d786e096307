/* Registers and launches the device code in the file `unit`, as an executable does its own. */
#include <cuda_runtime.h>
#include <stdio.h>

void *__cudaRegisterFatBinary(const void *wrapper);
int __cudaRegisterFunction(void *module, void *stub, const char *, const char *name);
void __cudaRegisterFatBinaryEnd(void *module);

static char unit[1 << 16], stub;

int main(void) {
  struct { unsigned magic, version; void *unit, *unused; } wrapper = {0x466243b1, 1, unit, NULL};
  if (!fread(unit, 1, sizeof unit, fopen("unit", "rb"))) return 1;
  void *module = __cudaRegisterFatBinary(&wrapper);
  __cudaRegisterFunction(module, &stub, "sum", "sum");
  __cudaRegisterFatBinaryEnd(module);

  int factor = 3;
  void *arguments[] = {&factor};
  cudaLaunchKernel(&stub, (dim3){1, 1, 1}, (dim3){32, 1, 1}, arguments, 0, 0);
  cudaDeviceSynchronize();
  puts(cudaGetErrorString(cudaGetLastError()));
}
