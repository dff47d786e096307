/* Marks the part of a run that a GPU's profiler should record. cuda.h declares the functions. */
#pragma once

#include "cuda.h"
