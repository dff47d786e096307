/* Runs the case that its argument names. */
#include "tools.h"

#include "contexts.h"
#include "graphs.h"
#include "memory.h"
#include "modules.h"

int main(void) {
  GIVES(cuCtxSynchronize(), NOT_INITIALIZED);
  OK(cuInit(0));
  run();
  puts("passed");
}
