// What the clients with images share.

#include "client.h"

#define FORMAT(order, type) (&(cl_image_format){order, type})
#define BYTES FORMAT(CL_R, CL_UNSIGNED_INT8)
#define WORDS FORMAT(CL_R, CL_UNSIGNED_INT32)
#define FLOATS FORMAT(CL_R, CL_FLOAT)
// After the type come the width, height, depth, layers, row pitch and slice pitch.
#define SHAPE(type, ...) (&(cl_image_desc){CL_MEM_OBJECT_IMAGE##type, __VA_ARGS__})
#define IMAGE(flags, format, shape, host) CREATE(clCreateImage, context, flags, format, shape, host)
#define NO_IMAGE(flags, format, shape, host) REFUSED(clCreateImage, context, flags, format, shape, host)
#define CORNER SIZES(0, 0, 0)
