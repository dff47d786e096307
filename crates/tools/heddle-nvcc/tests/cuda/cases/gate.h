// Holds a stream still with a host function, until the gate is lifted.
#pragma once

#include <sched.h>

#include "check.h"

struct Gate {
  int open = 0;
  static void wait(void *open) {
    while (!__atomic_load_n((int *)open, __ATOMIC_ACQUIRE)) sched_yield();
  }
  void close(cudaStream_t stream) { CHECK(cudaLaunchHostFunc(stream, wait, &open)); }
  void lift() { __atomic_store_n(&open, 1, __ATOMIC_RELEASE); }
};
