// The system calls of PTX and NVVM IR, and what such code takes from CUDA's device runtime.
#pragma once

#include "../primitives.h"

namespace system_calls {

void barrier(uint number) asm("llvm.nvvm.barrier.cta.sync.all");

extern "C" {
void *malloc(ulong size) { return __heddle_host_malloc(__heddle_host_context(), size); }
void free(void *pointer) { __heddle_host_free(__heddle_host_context(), pointer); }

void __assertfail(const char *condition, const char *file, uint line, const char *function, ulong) {
  __heddle_host_assert(__heddle_host_context(), condition, file, line, function,
                       __heddle_group_id(0), __heddle_group_id(1), __heddle_group_id(2),
                       __heddle_local_id(0), __heddle_local_id(1), __heddle_local_id(2));
  __heddle_stop();
}

// The only group is the grid, so a handle need not say more than its scope.
ulong cudaCGGetIntrinsicHandle(int scope) { return scope; }

int cudaCGSynchronize(ulong, uint) {
  barrier(0);
  if (__heddle_local_linear_id() == 0) __heddle_host_grid_sync(__heddle_host_context());
  barrier(0);
  return 0;
}
}

} // namespace system_calls
