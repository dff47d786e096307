// The device's side of `printf`; see `src/printf`.
#pragma once

#include "primitives.h"

// OpenCL's gives 0 or -1.
extern "C" int __heddle_print_described(const char *format, const void *arguments,
                                        const char *layout) {
  return at_most(__heddle_host_printf(__heddle_host_context(), format, arguments, layout), 0);
}

// CUDA's gives the number of arguments.
extern "C" int vprintf(const char *format, const void *arguments) {
  return __heddle_host_printf(__heddle_host_context(), format, arguments, nullptr);
}
