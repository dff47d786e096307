// Takes the path of libdevice.

#include <fstream>
#include <iterator>

#include "intrinsics.h"
#include "libdevice.h"
#include "programs.h"

int main(int, char **arguments) {
  std::ifstream file(arguments[1], std::ios::binary);
  libdevice.assign(std::istreambuf_iterator<char>(file), {});
  CUcontext context;
  EXPECT(libdevice.starts_with("BC") && !cuInit(0) && !cuDevicePrimaryCtxRetain(&context, 0) && !cuCtxSetCurrent(context));

  for (auto run : {handles_and_versions, faults_are_errors_with_causes, modules_are_linked,
                   the_host_sees_variables_and_bounds, arithmetic_follows_the_options, system_calls, among_lanes,
                   on_memory, on_images, arithmetic, matrices, real_functions, roundings, integer_functions,
                   a_trap_fails_the_launch})
    run();
  printf("%d failures\n", failures);
  return failures != 0;
}
