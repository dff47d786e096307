/* NVRTC's main file. At each pause the plugin reads one part of the program. */
#include <heddle/nvrtc/built_in.h>
#include <heddle/dialect.h>
#pragma heddle_pause
#pragma heddle_pause
