// The built-in functions of both languages, on scalars.
//
// A function in namespace `cl`, or in a class template there, defines the OpenCL built-in of the
// same name and parameters; an `extern "C"` function defines the symbol of its name. The build
// script compiles this file and cuts the result into one piece of LLVM IR per symbol.
//
// The code is inlined into kernels and vectorized with them. It therefore chooses with `pick`
// rather than with a branch, unless one side is both rare and slow, and it looks nothing up in
// tables.

#include "common.h"
#include "convert.h"
#include "cuda/bits.h"
#include "cuda/c_names.h"
#include "cuda/directed.h"
#include "cuda/math.h"
#include "cuda/system.h"
#include "geometric.h"
#include "integer.h"
#include "math/exact.h"
#include "math/exponential.h"
#include "math/logarithm.h"
#include "math/native.h"
#include "math/power.h"
#include "math/special.h"
#include "math/trigonometric.h"
#include "print.h"
#include "relational.h"
#include "sub_group.h"
#include "work_group.h"
#include "work_item.h"
