/* Loading, linking and launching in the driver API. cuda.h includes this among its functions. */
#pragma once

typedef struct CUlinkState_st *CUlinkState;
typedef size_t (*CUoccupancyB2DSize)(int blockSize);

#define CU_COMPUTE_ACCELERATED_TARGET_BASE 0x10000
__HEDDLE_CU_ENUM(CUjit_target, CU_TARGET_COMPUTE_30 = 30, CU_TARGET_COMPUTE_32 = 32,
    CU_TARGET_COMPUTE_35 = 35, CU_TARGET_COMPUTE_37 = 37, CU_TARGET_COMPUTE_50 = 50,
    CU_TARGET_COMPUTE_52 = 52, CU_TARGET_COMPUTE_53, CU_TARGET_COMPUTE_60 = 60,
    CU_TARGET_COMPUTE_61, CU_TARGET_COMPUTE_62, CU_TARGET_COMPUTE_70 = 70,
    CU_TARGET_COMPUTE_72 = 72, CU_TARGET_COMPUTE_75 = 75, CU_TARGET_COMPUTE_80 = 80,
    CU_TARGET_COMPUTE_86 = 86, CU_TARGET_COMPUTE_87, CU_TARGET_COMPUTE_89 = 89,
    CU_TARGET_COMPUTE_90, CU_TARGET_COMPUTE_100 = 100, CU_TARGET_COMPUTE_101,
    CU_TARGET_COMPUTE_120 = 120, CU_TARGET_COMPUTE_90A = 0x10000 + 90,
    CU_TARGET_COMPUTE_100A = 0x10000 + 100, CU_TARGET_COMPUTE_101A,
    CU_TARGET_COMPUTE_120A = 0x10000 + 120);
__HEDDLE_CU_ENUM(CUjit_fallback, CU_PREFER_PTX, CU_PREFER_BINARY);
__HEDDLE_CU_ENUM(CUjit_cacheMode, CU_JIT_CACHE_OPTION_NONE, CU_JIT_CACHE_OPTION_CG,
    CU_JIT_CACHE_OPTION_CA);
__HEDDLE_CU_ENUM(CUjitInputType, CU_JIT_INPUT_CUBIN, CU_JIT_INPUT_PTX, CU_JIT_INPUT_FATBINARY,
    CU_JIT_INPUT_OBJECT, CU_JIT_INPUT_LIBRARY, CU_JIT_INPUT_NVVM, CU_JIT_NUM_INPUT_TYPES);
__HEDDLE_CU_ENUM(CUmoduleLoadingMode, CU_MODULE_EAGER_LOADING = 1, CU_MODULE_LAZY_LOADING);
__HEDDLE_CU_ENUM(CUfunctionLoadingState, CU_FUNCTION_LOADING_STATE_UNLOADED,
    CU_FUNCTION_LOADING_STATE_LOADED, CU_FUNCTION_LOADING_STATE_MAX);
__HEDDLE_CU_ENUM(CUshared_carveout, CU_SHAREDMEM_CARVEOUT_DEFAULT = -1, CU_SHAREDMEM_CARVEOUT_MAX_L1,
    CU_SHAREDMEM_CARVEOUT_MAX_SHARED = 100);
__HEDDLE_CU_ENUM(CUoccupancy_flags, CU_OCCUPANCY_DEFAULT, CU_OCCUPANCY_DISABLE_CACHING_OVERRIDE);

#define cuModuleGetGlobal cuModuleGetGlobal_v2
#define cuLinkCreate cuLinkCreate_v2
#define cuLinkAddData cuLinkAddData_v2
#define cuLinkAddFile cuLinkAddFile_v2

#define __HEDDLE_CU_JIT_OPTIONS unsigned count, CUjit_option *options, void **values
#define __HEDDLE_CU_LIBRARY_OPTIONS                                                                \
  CUjit_option *options, void **values, unsigned count, CUlibraryOption *libraryOptions,           \
      void **libraryValues, unsigned libraryCount
#define __HEDDLE_CU_LAUNCH                                                                         \
  CUfunction function, unsigned gridX, unsigned gridY, unsigned gridZ, unsigned blockX,            \
      unsigned blockY, unsigned blockZ, unsigned sharedBytes, CUstream stream, void **arguments

/* Modules */
CUresult cuModuleLoad(CUmodule *module, const char *file);
CUresult cuModuleLoadData(CUmodule *module, const void *code);
CUresult cuModuleLoadDataEx(CUmodule *module, const void *code, __HEDDLE_CU_JIT_OPTIONS);
CUresult cuModuleLoadFatBinary(CUmodule *module, const void *code);
CUresult cuModuleUnload(CUmodule module);
CUresult cuModuleGetLoadingMode(CUmoduleLoadingMode *mode);
CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name);
CUresult cuModuleGetFunctionCount(unsigned *count, CUmodule module);
CUresult cuModuleEnumerateFunctions(CUfunction *functions, unsigned room, CUmodule module);
CUresult cuModuleGetGlobal(CUdeviceptr *pointer, size_t *size, CUmodule module, const char *name);

/* Libraries */
CUresult cuLibraryLoadData(CUlibrary *library, const void *code, __HEDDLE_CU_LIBRARY_OPTIONS);
CUresult cuLibraryLoadFromFile(CUlibrary *library, const char *file, __HEDDLE_CU_LIBRARY_OPTIONS);
CUresult cuLibraryUnload(CUlibrary library);
CUresult cuLibraryGetModule(CUmodule *module, CUlibrary library);
CUresult cuLibraryGetKernel(CUkernel *kernel, CUlibrary library, const char *name);
CUresult cuLibraryGetKernelCount(unsigned *count, CUlibrary library);
CUresult cuLibraryEnumerateKernels(CUkernel *kernels, unsigned room, CUlibrary library);
CUresult cuLibraryGetGlobal(CUdeviceptr *pointer, size_t *size, CUlibrary library,
                            const char *name);
CUresult cuLibraryGetManaged(CUdeviceptr *pointer, size_t *size, CUlibrary library,
                             const char *name);

/* Linking */
CUresult cuLinkCreate(__HEDDLE_CU_JIT_OPTIONS, CUlinkState *link);
CUresult cuLinkAddData(CUlinkState link, CUjitInputType type, void *data, size_t size,
                       const char *name, __HEDDLE_CU_JIT_OPTIONS);
CUresult cuLinkAddFile(CUlinkState link, CUjitInputType type, const char *file,
                       __HEDDLE_CU_JIT_OPTIONS);
CUresult cuLinkComplete(CUlinkState link, void **code, size_t *size);
CUresult cuLinkDestroy(CUlinkState link);

/* Functions and kernels, which cudaGetFuncBySymbol and cudaGetKernel give too */
CUresult cuFuncGetAttribute(int *value, CUfunction_attribute attribute, CUfunction function);
CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value);
CUresult cuFuncSetBlockShape(CUfunction function, int x, int y, int z);
CUresult cuFuncSetCacheConfig(CUfunction function, CUfunc_cache preference);
CUresult cuFuncSetSharedMemConfig(CUfunction function, CUsharedconfig bankSize);
CUresult cuFuncGetModule(CUmodule *module, CUfunction function);
CUresult cuFuncGetName(const char **name, CUfunction function);
CUresult cuFuncGetParamInfo(CUfunction function, size_t index, size_t *offset, size_t *size);
CUresult cuFuncIsLoaded(CUfunctionLoadingState *state, CUfunction function);
CUresult cuFuncLoad(CUfunction function);
CUresult cuKernelGetFunction(CUfunction *function, CUkernel kernel);
CUresult cuKernelGetLibrary(CUlibrary *library, CUkernel kernel);
CUresult cuKernelGetAttribute(int *value, CUfunction_attribute attribute, CUkernel kernel,
                              CUdevice device);
CUresult cuKernelSetAttribute(CUfunction_attribute attribute, int value, CUkernel kernel,
                              CUdevice device);
CUresult cuKernelSetCacheConfig(CUkernel kernel, CUfunc_cache preference, CUdevice device);
CUresult cuKernelGetName(const char **name, CUkernel kernel);
CUresult cuKernelGetParamInfo(CUkernel kernel, size_t index, size_t *offset, size_t *size);

/* Launches */
CUresult cuLaunchKernel(__HEDDLE_CU_LAUNCH, void **extra);
CUresult cuLaunchCooperativeKernel(__HEDDLE_CU_LAUNCH);
CUresult cuLaunchKernelEx(const CUlaunchConfig *config, CUfunction function, void **arguments,
                          void **extra);

/* Occupancy */
CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, CUfunction function,
                                                     int blockSize, size_t sharedBytes);
CUresult cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    int *blocks, CUfunction function, int blockSize, size_t sharedBytes, unsigned flags);
CUresult cuOccupancyMaxPotentialBlockSize(int *leastGrid, int *blockSize, CUfunction function,
                                          CUoccupancyB2DSize sharedFor, size_t sharedBytes,
                                          int limit);
CUresult cuOccupancyMaxPotentialBlockSizeWithFlags(int *leastGrid, int *blockSize,
                                                   CUfunction function,
                                                   CUoccupancyB2DSize sharedFor, size_t sharedBytes,
                                                   int limit, unsigned flags);
CUresult cuOccupancyAvailableDynamicSMemPerBlock(size_t *sharedBytes, CUfunction function,
                                                 int blocks, int blockSize);
