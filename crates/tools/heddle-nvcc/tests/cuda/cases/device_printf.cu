// Threads print arguments of mixed sizes from divergent branches. Standard output is
// captured, and its sorted lines are compared with the same text formatted on the host.
#include <unistd.h>
#include <algorithm>
#include <string>

#include "check.h"

namespace device_printf {

constexpr int kBlocks = 2, kThreads = 35;

__global__ void report() {
  int t = threadIdx.x, id = blockIdx.x * kThreads + t;
  if (t % 3 == 0)
    printf("%03d %c %lld %.2f\n", id, 'a' + t % 26, -(1ll << 40) * id - 1, id * 0.25f);
  else if (t % 3 == 1)
    printf("%03d [%-5s] %#x %e %hd\n", id, t % 2 ? "odd" : "even", id * 4099u, id * 8.0, short(-t));
  if (id == 40) printf("no arguments\n");
  if (id == 41) printf("%u%% done\n", 100u);
}

CASE(device_printf) {
  std::vector<std::string> want = {"no arguments\n", "100% done\n"}, got;
  char text[128];
  for (int id = 0; id < kBlocks * kThreads; id++) {
    int t = id % kThreads;
    if (t % 3 == 2) continue;
    if (t % 3 == 0)
      snprintf(text, sizeof text, "%03d %c %lld %.2f\n", id, 'a' + t % 26, -(1ll << 40) * id - 1,
               id * 0.25);
    else
      snprintf(text, sizeof text, "%03d [%-5s] %#x %e %d\n", id, t % 2 ? "odd" : "even",
               id * 4099u, id * 8.0, -t);
    want.push_back(text);
  }

  FILE *capture = tmpfile();
  int original = dup(STDOUT_FILENO);
  if (!capture || original < 0 || dup2(fileno(capture), STDOUT_FILENO) < 0) {
    puts("cannot capture standard output");
    exit(1);
  }
  report<<<kBlocks, kThreads>>>();
  cudaError_t launched = cudaGetLastError(), finished = cudaDeviceSynchronize();
  fflush(stdout);
  dup2(original, STDOUT_FILENO);
  CHECK(launched);
  CHECK(finished);

  rewind(capture);
  while (fgets(text, sizeof text, capture)) got.push_back(text);
  std::sort(got.begin(), got.end());
  std::sort(want.begin(), want.end());
  for (size_t i = 0; i < got.size() && i < want.size(); i++)
    if (got[i] != want[i]) {
      printf("line %zu: got %sexpected %s", i, got[i].c_str(), want[i].c_str());
      exit(1);
    }
  expect("number of lines", 0, got.size(), want.size());
}

}
