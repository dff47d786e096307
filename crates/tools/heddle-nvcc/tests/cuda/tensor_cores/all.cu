// Runs every case, and prints how many there are.
#include "ptx.cu"
#include "wmma.cu"

int main() {
  int count = 0;
  for (Case *one = Case::all; one; one = one->next, count++) one->run();
  printf("%d cases\n", count);
  return Case::failures != 0;
}
