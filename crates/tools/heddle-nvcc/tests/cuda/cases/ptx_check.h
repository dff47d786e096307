// What the cases of inline PTX share.
#pragma once

#include "check.h"

using u64 = unsigned long long;

// The result of `text`, in which %1 to %3 are the other arguments. All have the one constraint.
#define PTX_OF(Result, constraint, text, x, y, z)                                                  \
  ({                                                                                               \
    Result result;                                                                                 \
    asm volatile(text : "=" constraint(result) : constraint(x), constraint(y), constraint(z));     \
    result;                                                                                        \
  })
#define WORDS(text, x, y, z) PTX_OF(unsigned, "r", text, unsigned(x), unsigned(y), unsigned(z))
#define PTX(text) WORDS(text, a, b, c)
#define OPERANDS                                                                                   \
  Verdict verdict;                                                                                 \
  unsigned t = threadIdx.x, a = scramble(t), b = scramble(t + 99), c = t % 40
