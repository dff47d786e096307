/* What Debian's LLVM and libstdc++ take from a glibc that is newer than 2.28. */

#define _GNU_SOURCE
#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/random.h>

/* Zero is always right: it only makes reference counts atomic. */
char __libc_single_threaded = 0;

/* LLVM asks only to report its use of memory. */
struct mallinfo2 mallinfo2(void) { return (struct mallinfo2){}; }

uint32_t arc4random(void) {
  uint32_t bits;
  if (getentropy(&bits, sizeof bits) != 0) abort();
  return bits;
}
