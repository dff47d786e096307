/* Memory in the driver API. cuda.h includes this among its functions. */
#pragma once

#define CU_DEVICE_CPU ((CUdevice)-1)
#define CU_DEVICE_INVALID ((CUdevice)-2)
#define CU_MEMHOSTALLOC_PORTABLE 0x01
#define CU_MEMHOSTALLOC_DEVICEMAP 0x02
#define CU_MEMHOSTALLOC_WRITECOMBINED 0x04
#define CU_MEMHOSTREGISTER_PORTABLE 0x01
#define CU_MEMHOSTREGISTER_DEVICEMAP 0x02
#define CU_MEMHOSTREGISTER_IOMEMORY 0x04
#define CU_MEMHOSTREGISTER_READ_ONLY 0x08

__HEDDLE_CU_ENUM(CUmem_advise, CU_MEM_ADVISE_SET_READ_MOSTLY = 1, CU_MEM_ADVISE_UNSET_READ_MOSTLY,
    CU_MEM_ADVISE_SET_PREFERRED_LOCATION, CU_MEM_ADVISE_UNSET_PREFERRED_LOCATION,
    CU_MEM_ADVISE_SET_ACCESSED_BY, CU_MEM_ADVISE_UNSET_ACCESSED_BY);
__HEDDLE_CU_ENUM(CUmem_range_attribute, CU_MEM_RANGE_ATTRIBUTE_READ_MOSTLY = 1,
    CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION, CU_MEM_RANGE_ATTRIBUTE_ACCESSED_BY,
    CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION, CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION_TYPE,
    CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION_ID,
    CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION_TYPE,
    CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION_ID);
__HEDDLE_CU_ENUM(CUDA_POINTER_ATTRIBUTE_ACCESS_FLAGS, CU_POINTER_ATTRIBUTE_ACCESS_FLAG_NONE,
    CU_POINTER_ATTRIBUTE_ACCESS_FLAG_READ, CU_POINTER_ATTRIBUTE_ACCESS_FLAG_READWRITE = 3);
__HEDDLE_CU_ENUM(CUmemAllocationGranularity_flags, CU_MEM_ALLOC_GRANULARITY_MINIMUM,
    CU_MEM_ALLOC_GRANULARITY_RECOMMENDED);
__HEDDLE_CU_ENUM(CUmemAllocationCompType, CU_MEM_ALLOCATION_COMP_NONE,
    CU_MEM_ALLOCATION_COMP_GENERIC);
__HEDDLE_CU_STRUCT(CUmemAllocationProp,
  CUmemAllocationType type;
  CUmemAllocationHandleType requestedHandleTypes;
  CUmemLocation location;
  void *win32HandleMetaData;
  struct {
    unsigned char compressionType, gpuDirectRDMACapable;
    unsigned short usage;
    unsigned char reserved[4];
  } allocFlags;
);
__HEDDLE_CU_ENUM(CUmemcpyFlags, CU_MEMCPY_FLAG_DEFAULT, CU_MEMCPY_FLAG_PREFER_OVERLAP_WITH_COMPUTE);
__HEDDLE_CU_ENUM(CUmemcpySrcAccessOrder, CU_MEMCPY_SRC_ACCESS_ORDER_INVALID,
    CU_MEMCPY_SRC_ACCESS_ORDER_STREAM, CU_MEMCPY_SRC_ACCESS_ORDER_DURING_API_CALL,
    CU_MEMCPY_SRC_ACCESS_ORDER_ANY, CU_MEMCPY_SRC_ACCESS_ORDER_MAX = 0x7fffffff);
__HEDDLE_CU_STRUCT(CUmemcpyAttributes, CUmemcpySrcAccessOrder srcAccessOrder;
                   CUmemLocation srcLocHint, dstLocHint; unsigned flags;);

__HEDDLE_CU_ENUM(CUstreamWaitValue_flags, CU_STREAM_WAIT_VALUE_GEQ, CU_STREAM_WAIT_VALUE_EQ,
    CU_STREAM_WAIT_VALUE_AND, CU_STREAM_WAIT_VALUE_NOR, CU_STREAM_WAIT_VALUE_FLUSH = 1 << 30);
__HEDDLE_CU_ENUM(CUstreamWriteValue_flags, CU_STREAM_WRITE_VALUE_DEFAULT,
    CU_STREAM_WRITE_VALUE_NO_MEMORY_BARRIER);
__HEDDLE_CU_ENUM(CUstreamMemoryBarrier_flags, CU_STREAM_MEMORY_BARRIER_TYPE_SYS,
    CU_STREAM_MEMORY_BARRIER_TYPE_GPU);
__HEDDLE_CU_ENUM(CUstreamBatchMemOpType, CU_STREAM_MEM_OP_WAIT_VALUE_32 = 1,
    CU_STREAM_MEM_OP_WRITE_VALUE_32, CU_STREAM_MEM_OP_FLUSH_REMOTE_WRITES,
    CU_STREAM_MEM_OP_WAIT_VALUE_64, CU_STREAM_MEM_OP_WRITE_VALUE_64, CU_STREAM_MEM_OP_BARRIER);
typedef union CUstreamBatchMemOpParams_union {
  CUstreamBatchMemOpType operation;
  struct {
    CUstreamBatchMemOpType operation;
    CUdeviceptr address;
    union { cuuint32_t value; cuuint64_t value64; };
    unsigned flags;
    CUdeviceptr alias;
  } waitValue, writeValue;
  struct { CUstreamBatchMemOpType operation; unsigned flags; } flushRemoteWrites, memoryBarrier;
  cuuint64_t pad[6];
} CUstreamBatchMemOpParams;

#define cuMemGetInfo cuMemGetInfo_v2
#define cuMemAlloc cuMemAlloc_v2
#define cuMemAllocHost cuMemAllocHost_v2
#define cuMemAllocPitch cuMemAllocPitch_v2
#define cuMemFree cuMemFree_v2
#define cuMemGetAddressRange cuMemGetAddressRange_v2
#define cuMemHostGetDevicePointer cuMemHostGetDevicePointer_v2
#define cuMemHostRegister cuMemHostRegister_v2
#define cuMemcpyHtoD cuMemcpyHtoD_v2
#define cuMemcpyDtoH cuMemcpyDtoH_v2
#define cuMemcpyDtoD cuMemcpyDtoD_v2
#define cuMemcpyHtoDAsync cuMemcpyHtoDAsync_v2
#define cuMemcpyDtoHAsync cuMemcpyDtoHAsync_v2
#define cuMemcpyDtoDAsync cuMemcpyDtoDAsync_v2
#define cuMemsetD8 cuMemsetD8_v2
#define cuMemsetD16 cuMemsetD16_v2
#define cuMemsetD32 cuMemsetD32_v2
#define cuMemsetD2D8 cuMemsetD2D8_v2
#define cuMemsetD2D16 cuMemsetD2D16_v2
#define cuMemsetD2D32 cuMemsetD2D32_v2
#define cuStreamWaitValue32 cuStreamWaitValue32_v2
#define cuStreamWaitValue64 cuStreamWaitValue64_v2
#define cuStreamWriteValue32 cuStreamWriteValue32_v2
#define cuStreamWriteValue64 cuStreamWriteValue64_v2
#define cuStreamBatchMemOp cuStreamBatchMemOp_v2

/* Allocations */
CUresult cuMemGetInfo(size_t *free, size_t *total);
CUresult cuMemAlloc(CUdeviceptr *pointer, size_t size);
CUresult cuMemAllocPitch(CUdeviceptr *pointer, size_t *pitch, size_t width, size_t height,
                         unsigned elementBytes);
CUresult cuMemAllocManaged(CUdeviceptr *pointer, size_t size, unsigned flags);
CUresult cuMemFree(CUdeviceptr pointer);
CUresult cuMemAllocHost(void **pointer, size_t size);
CUresult cuMemHostAlloc(void **pointer, size_t size, unsigned flags);
CUresult cuMemFreeHost(void *pointer);
CUresult cuMemHostRegister(void *pointer, size_t size, unsigned flags);
CUresult cuMemHostUnregister(void *pointer);

/* Questions about pointers */
CUresult cuMemGetAddressRange(CUdeviceptr *start, size_t *size, CUdeviceptr pointer);
CUresult cuMemHostGetDevicePointer(CUdeviceptr *device, void *host, unsigned flags);
CUresult cuMemHostGetFlags(unsigned *flags, void *host);
CUresult cuPointerGetAttribute(void *value, CUpointer_attribute attribute, CUdeviceptr pointer);
CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute *attributes, void **values,
                                CUdeviceptr pointer);
CUresult cuPointerSetAttribute(const void *value, CUpointer_attribute attribute,
                               CUdeviceptr pointer);

/* Hints about managed memory */
CUresult cuMemAdvise(CUdeviceptr pointer, size_t size, CUmem_advise advice, CUdevice device);
CUresult cuMemAdvise_v2(CUdeviceptr pointer, size_t size, CUmem_advise advice, CUmemLocation to);
CUresult cuMemPrefetchAsync(CUdeviceptr pointer, size_t size, CUdevice device, CUstream stream);
CUresult cuMemPrefetchAsync_v2(CUdeviceptr pointer, size_t size, CUmemLocation to, unsigned flags,
                               CUstream stream);
CUresult cuMemRangeGetAttribute(void *values, size_t room, CUmem_range_attribute attribute,
                                CUdeviceptr pointer, size_t size);
CUresult cuMemRangeGetAttributes(void **values, size_t *rooms, CUmem_range_attribute *attributes,
                                 size_t count, CUdeviceptr pointer, size_t size);
CUresult cuStreamAttachMemAsync(CUstream stream, CUdeviceptr pointer, size_t size, unsigned flags);

/* Copies and fills, each also in a stream */
#define __HEDDLE_CU_BOTH(name, async, ...)                                                         \
  CUresult name(__VA_ARGS__);                                                                      \
  CUresult async(__VA_ARGS__, CUstream stream)
__HEDDLE_CU_BOTH(cuMemcpy, cuMemcpyAsync, CUdeviceptr to, CUdeviceptr from, size_t size);
__HEDDLE_CU_BOTH(cuMemcpyHtoD, cuMemcpyHtoDAsync, CUdeviceptr to, const void *from, size_t size);
__HEDDLE_CU_BOTH(cuMemcpyDtoH, cuMemcpyDtoHAsync, void *to, CUdeviceptr from, size_t size);
__HEDDLE_CU_BOTH(cuMemcpyDtoD, cuMemcpyDtoDAsync, CUdeviceptr to, CUdeviceptr from, size_t size);
__HEDDLE_CU_BOTH(cuMemcpyPeer, cuMemcpyPeerAsync, CUdeviceptr to, CUcontext toContext,
                 CUdeviceptr from, CUcontext fromContext, size_t size);
__HEDDLE_CU_BOTH(cuMemsetD8, cuMemsetD8Async, CUdeviceptr to, unsigned char value, size_t count);
__HEDDLE_CU_BOTH(cuMemsetD16, cuMemsetD16Async, CUdeviceptr to, unsigned short value, size_t count);
__HEDDLE_CU_BOTH(cuMemsetD32, cuMemsetD32Async, CUdeviceptr to, unsigned value, size_t count);
__HEDDLE_CU_BOTH(cuMemsetD2D8, cuMemsetD2D8Async, CUdeviceptr to, size_t pitch, unsigned char value,
                 size_t width, size_t height);
__HEDDLE_CU_BOTH(cuMemsetD2D16, cuMemsetD2D16Async, CUdeviceptr to, size_t pitch,
                 unsigned short value, size_t width, size_t height);
__HEDDLE_CU_BOTH(cuMemsetD2D32, cuMemsetD2D32Async, CUdeviceptr to, size_t pitch, unsigned value,
                 size_t width, size_t height);
CUresult cuMemcpyBatchAsync(CUdeviceptr *targets, CUdeviceptr *sources, size_t *sizes, size_t count,
                            CUmemcpyAttributes *attributes, size_t *firstCopies,
                            size_t attributeCount, size_t *failed, CUstream stream);

/* Single words in a stream's order */
CUresult cuStreamWaitValue32(CUstream stream, CUdeviceptr at, cuuint32_t value, unsigned flags);
CUresult cuStreamWaitValue64(CUstream stream, CUdeviceptr at, cuuint64_t value, unsigned flags);
CUresult cuStreamWriteValue32(CUstream stream, CUdeviceptr at, cuuint32_t value, unsigned flags);
CUresult cuStreamWriteValue64(CUstream stream, CUdeviceptr at, cuuint64_t value, unsigned flags);
CUresult cuStreamBatchMemOp(CUstream stream, unsigned count, CUstreamBatchMemOpParams *batch,
                            unsigned flags);

/* Virtual memory */
CUresult cuMemGetAllocationGranularity(size_t *bytes, const CUmemAllocationProp *properties,
                                       CUmemAllocationGranularity_flags option);
CUresult cuMemAddressReserve(CUdeviceptr *start, size_t size, size_t alignment, CUdeviceptr wanted,
                             unsigned long long flags);
CUresult cuMemAddressFree(CUdeviceptr start, size_t size);
CUresult cuMemCreate(CUmemGenericAllocationHandle *block, size_t size,
                     const CUmemAllocationProp *properties, unsigned long long flags);
CUresult cuMemGetAllocationPropertiesFromHandle(CUmemAllocationProp *properties,
                                                CUmemGenericAllocationHandle block);
CUresult cuMemRetainAllocationHandle(CUmemGenericAllocationHandle *block, void *address);
CUresult cuMemRelease(CUmemGenericAllocationHandle block);
CUresult cuMemMap(CUdeviceptr start, size_t size, size_t offset, CUmemGenericAllocationHandle block,
                  unsigned long long flags);
CUresult cuMemUnmap(CUdeviceptr start, size_t size);
CUresult cuMemSetAccess(CUdeviceptr start, size_t size, const CUmemAccessDesc *list, size_t count);
CUresult cuMemGetAccess(unsigned long long *flags, const CUmemLocation *from, CUdeviceptr address);

/* Pools */
CUresult cuDeviceGetDefaultMemPool(CUmemoryPool *pool, CUdevice device);
CUresult cuDeviceGetMemPool(CUmemoryPool *pool, CUdevice device);
CUresult cuDeviceSetMemPool(CUdevice device, CUmemoryPool pool);
CUresult cuMemPoolCreate(CUmemoryPool *pool, const CUmemPoolProps *properties);
CUresult cuMemPoolDestroy(CUmemoryPool pool);
CUresult cuMemPoolGetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void *value);
CUresult cuMemPoolSetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void *value);
CUresult cuMemPoolGetAccess(CUmemAccess_flags *flags, CUmemoryPool pool, CUmemLocation *location);
CUresult cuMemPoolSetAccess(CUmemoryPool pool, const CUmemAccessDesc *list, size_t count);
CUresult cuMemPoolTrimTo(CUmemoryPool pool, size_t keep);
CUresult cuMemAllocAsync(CUdeviceptr *pointer, size_t size, CUstream stream);
CUresult cuMemAllocFromPoolAsync(CUdeviceptr *pointer, size_t size, CUmemoryPool pool,
                                 CUstream stream);
CUresult cuMemFreeAsync(CUdeviceptr pointer, CUstream stream);
