/* A client with declarations of its own, which prints how much of a buffer cudaFuncGetAttributes
   fills, and the kernel's architecture. It takes its device code from the file `unit`. */
#include <stdio.h>
#include <string.h>

void *__cudaRegisterFatBinary(const void *wrapper);
int __cudaRegisterFunction(void *module, void *stub, const char *, const char *name);
int cudaFuncGetAttributes(void *attributes, const void *stub);
int cudaGetDeviceCount(int *count);

static char unit[1 << 16], stub;

int main(void) {
  struct { unsigned magic, version; void *unit, *unused; } wrapper = {0x466243b1, 1, unit, NULL};
  if (!fread(unit, 1, sizeof unit, fopen("unit", "rb"))) return 1;
  __cudaRegisterFunction(__cudaRegisterFatBinary(&wrapper), &stub, "sum", "sum");

  int count = -1, status = cudaGetDeviceCount(&count), words[64], filled = 64;
  if (status) return printf("error %d, %d devices\n", status, count), 0;
  memset(words, 7, sizeof words);
  if (cudaFuncGetAttributes(words, &stub)) return 1;
  while (words[filled - 1] == 0x07070707) filled--;
  printf("%d bytes, sm_%d\n", 4 * filled, words[8]);
}
