/* Loading device code in the runtime API. cuda_runtime_api.h includes this among its functions. */
#pragma once

__HEDDLE_ENUM(cudaJitOption, cudaJitMaxRegisters, cudaJitThreadsPerBlock, cudaJitWallTime,
              cudaJitInfoLogBuffer, cudaJitInfoLogBufferSizeBytes, cudaJitErrorLogBuffer,
              cudaJitErrorLogBufferSizeBytes, cudaJitOptimizationLevel,
              cudaJitFallbackStrategy = 10, cudaJitGenerateDebugInfo, cudaJitLogVerbose,
              cudaJitGenerateLineInfo, cudaJitCacheMode, cudaJitPositionIndependentCode = 30,
              cudaJitMinCtaPerSm, cudaJitMaxThreadsPerBlock, cudaJitOverrideDirectiveValues);
__HEDDLE_ENUM(cudaLibraryOption, cudaLibraryHostUniversalFunctionAndDataTable,
              cudaLibraryBinaryIsPreserved);

cudaError_t cudaLibraryLoadData(cudaLibrary_t *library, const void *code, cudaJitOption *options,
                                void **values, unsigned count, cudaLibraryOption *libraryOptions,
                                void **libraryValues, unsigned libraryCount);
cudaError_t cudaLibraryLoadFromFile(cudaLibrary_t *library, const char *file,
                                    cudaJitOption *options, void **values, unsigned count,
                                    cudaLibraryOption *libraryOptions, void **libraryValues,
                                    unsigned libraryCount);
cudaError_t cudaLibraryUnload(cudaLibrary_t library);
cudaError_t cudaLibraryGetKernel(cudaKernel_t *kernel, cudaLibrary_t library, const char *name);
cudaError_t cudaLibraryGetKernelCount(unsigned *count, cudaLibrary_t library);
cudaError_t cudaLibraryEnumerateKernels(cudaKernel_t *kernels, unsigned room,
                                        cudaLibrary_t library);
cudaError_t cudaLibraryGetGlobal(void **pointer, size_t *size, cudaLibrary_t library,
                                 const char *name);
cudaError_t cudaLibraryGetManaged(void **pointer, size_t *size, cudaLibrary_t library,
                                  const char *name);
cudaError_t cudaKernelSetAttributeForDevice(cudaKernel_t kernel, cudaFuncAttribute attribute,
                                            int value, int device);
