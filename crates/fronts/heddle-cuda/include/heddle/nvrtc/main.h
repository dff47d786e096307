/* NVRTC's main file. At each pause the plugin reads one part of the program. */
#include <heddle/nvrtc/built_in.h>
#include <heddle/dialect.h>

/* NVIDIA's NVRTC warns of these by default. */
#pragma clang diagnostic warning "-Wunused-variable"
#pragma clang diagnostic ignored "-Wunused-const-variable"

#pragma heddle_pause
#pragma heddle_pause
