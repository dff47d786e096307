// Prints the names of the cases, or runs those that it is given.
#include "api.h"
#include "language.h"
#include "reuse.h"

int main(int count, char **names) {
  CUcontext context;
  OK(cuInit(0));
  OK(cuDevicePrimaryCtxRetain(&context, 0));
  OK(cuCtxSetCurrent(context));
  if (count == 1)
    for (auto &[name, _] : cases) puts(name.c_str());
  for (int index = 1; index < count; index++) cases.at(names[index])();
}
