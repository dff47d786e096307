/* A 16-bit float type, its pairs and their functions; read once for half and once for bfloat16.
   The includer defines:
   - __HEDDLE_NAMED(before, after) and __HEDDLE_TYPE(after), which spell a function and a type;
   - __HEDDLE_TWICE(after), which spells a function from the type to itself;
   - __HEDDLE_PRODUCT, a type that holds any product exactly;
   - __HEDDLE_CONVERTS, __HEDDLE_OPERATES and __HEDDLE_PAIRS_OPERATE, unless the program has turned
     those parts off. */

#define __ONE __HEDDLE_TYPE()
#define __TWO __HEDDLE_TYPE(2)
#define __FROM_BITS __HEDDLE_NAMED(__ushort_as_, )
#define __FLOAT(value) __HEDDLE_NAMED(__heddle_widen_, )((value).__x)
#define __NEAREST(value) __FROM_BITS(__HEDDLE_NAMED(__heddle_narrow_, )(value))

#include "types.inc"
#include "conversions.inc"
#include "arithmetic.inc"
#include "operators.inc"
#ifdef __CUDA__
#include "device.inc"
#endif

#undef __NEAREST
#undef __FLOAT
#undef __FROM_BITS
#undef __TWO
#undef __ONE

#undef __HEDDLE_PAIRS_OPERATE
#undef __HEDDLE_OPERATES
#undef __HEDDLE_CONVERTS
#undef __HEDDLE_PRODUCT
#undef __HEDDLE_TWICE
#undef __HEDDLE_TYPE
#undef __HEDDLE_NAMED
