#include "generators.cu"
#include "host_api.cu"

int main() {
  for (Case *one = Case::all; one; one = one->next) puts(one->name), fflush(stdout), one->run();
  return Case::failures != 0;
}
