/* Barriers in shared memory, at which arriving and waiting are separate steps. They are PTX's
   mbarrier objects, so libcu++'s native handles work with them. */
#pragma once
#pragma GCC system_header

#ifndef __CUDACC_RTC__
#include <stdint.h>
#endif

#include "cuda_runtime.h"

typedef unsigned long __mbarrier_t, __mbarrier_token_t;

#ifdef __CUDA__
__HEDDLE_BOTH unsigned __mbarrier_maximum_count() { return (1 << 20) - 1; }

__HEDDLE_DEVICE void __mbarrier_init(__mbarrier_t *__barrier, unsigned __count) {
  __asm__ volatile("mbarrier.init.b64 [%0], %1;" ::"l"(__barrier), "r"(__count) : "memory");
}
__HEDDLE_DEVICE void __mbarrier_inval(__mbarrier_t *__barrier) {
  __asm__ volatile("mbarrier.inval.b64 [%0];" ::"l"(__barrier) : "memory");
}

#define __HEDDLE_ARRIVAL(name, instruction)                                                        \
  __HEDDLE_DEVICE __mbarrier_token_t name(__mbarrier_t *__barrier) {                               \
    __mbarrier_token_t __token;                                                                    \
    __asm__ volatile(instruction " %0, [%1];" : "=l"(__token) : "l"(__barrier) : "memory");        \
    return __token;                                                                                \
  }
__HEDDLE_ARRIVAL(__mbarrier_arrive, "mbarrier.arrive.b64")
__HEDDLE_ARRIVAL(__mbarrier_arrive_and_drop, "mbarrier.arrive_drop.b64")
#undef __HEDDLE_ARRIVAL

/* A `try` may give up at once, so it is a test. */
#define __HEDDLE_WAIT(suffix, instruction, Phase, constraint, Register)                            \
  __HEDDLE_DEVICE bool __mbarrier_test_wait##suffix(__mbarrier_t *__barrier, Phase __phase) {      \
    unsigned __over;                                                                               \
    __asm__ volatile("{ .reg .pred p; " instruction " p, [%1], %2; selp.u32 %0, 1, 0, p; }"        \
                     : "=r"(__over)                                                                \
                     : "l"(__barrier), constraint((Register)__phase)                               \
                     : "memory");                                                                  \
    return __over;                                                                                 \
  }                                                                                                \
  __HEDDLE_DEVICE bool __mbarrier_try_wait##suffix(__mbarrier_t *__barrier, Phase __phase, unsigned) { \
    return __mbarrier_test_wait##suffix(__barrier, __phase);                                       \
  }
__HEDDLE_WAIT(, "mbarrier.test_wait.b64", __mbarrier_token_t, "l", unsigned long)
__HEDDLE_WAIT(_parity, "mbarrier.test_wait.parity.b64", bool, "r", unsigned)
#undef __HEDDLE_WAIT

__HEDDLE_DEVICE unsigned __mbarrier_token_pending_count(__mbarrier_token_t __token) {
  unsigned __count;
  __asm__("mbarrier.pending_count.b64 %0, %1;" : "=r"(__count) : "l"(__token));
  return __count;
}
__HEDDLE_DEVICE unsigned __mbarrier_pending_count(__mbarrier_token_t __token) {
  return __mbarrier_token_pending_count(__token);
}
#endif
