#include <unistd.h>

CASE(copies_and_fills_keep_to_their_bytes) {
  CUcontext context = new_context();
  CUdeviceptr a = four_zeros(), b = four_zeros(), start;
  size_t size, failed;
  OK(cuMemsetD2D16(a, 8, 0x0102, 1, 2));
  OK(cuMemsetD8(a + 7, 3, 1));
  OK(cuMemcpyDtoD(b, a, 8));
  OK(cuMemcpyPeer(b + 12, context, a + 8, context, 4));
  int got[4];
  OK(cuMemcpy((CUdeviceptr)got, b, 16));
  EXPECT(got[0] == 0x0102 && got[1] == 3 << 24 && got[2] == 0 && got[3] == 0x0102);
  GIVES(cuMemcpyHtoD(a + 1, got, 16), INVALID_VALUE);
  GIVES(cuMemsetD32(a + 2, 0, 1), INVALID_VALUE);
  OK(cuMemGetAddressRange(&start, &size, a + 15));
  EXPECT(start == a && size == 16);

  CUdeviceptr targets[] = {a, b}, sources[] = {(CUdeviceptr)&got[1], a};
  CUmemcpyAttributes attributes = {CU_MEMCPY_SRC_ACCESS_ORDER_STREAM};
  OK(cuMemcpyBatchAsync(targets, sources, (size_t[]){4, 4}, 2, &attributes, &(size_t){0}, 1,
                        &failed, 0));
  EXPECT(word_at(b) == 3 << 24);

  CUmemorytype type;
  GIVES(cuPointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, (CUdeviceptr)got),
        INVALID_VALUE);
  OK(cuMemHostRegister(got, sizeof got, CU_MEMHOSTREGISTER_DEVICEMAP));
  OK(cuMemHostGetDevicePointer(&start, got, 0));
  OK(cuPointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, start));
  EXPECT(type == CU_MEMORYTYPE_HOST);
}

static int advice(CUmem_range_attribute attribute, CUdeviceptr start, size_t size) {
  int value;
  OK(cuMemRangeGetAttribute(&value, sizeof value, attribute, start, size));
  return value;
}

CASE(advice_is_read_back) {
  enum { PART = 1 << 16 };
  new_context();
  CUdeviceptr start;
  OK(cuMemAllocManaged(&start, 4 * PART, CU_MEM_ATTACH_GLOBAL));
  OK(cuMemAdvise(start, 4 * PART, CU_MEM_ADVISE_SET_READ_MOSTLY, 0));
  OK(cuMemAdvise(start + 2 * PART, PART, CU_MEM_ADVISE_UNSET_READ_MOSTLY, 0));
  OK(cuMemPrefetchAsync(start, PART, CU_DEVICE_CPU, 0));
  EXPECT(advice(CU_MEM_RANGE_ATTRIBUTE_READ_MOSTLY, start, PART) == 1);
  EXPECT(advice(CU_MEM_RANGE_ATTRIBUTE_READ_MOSTLY, start, 4 * PART) == 0);
  EXPECT(advice(CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION, start, PART) == CU_DEVICE_CPU);
  EXPECT(advice(CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION, start, 2 * PART) == CU_DEVICE_INVALID);
}

CASE(virtual_memory_grows_and_has_aliases) {
  new_context();
  CUmemAllocationProp properties = {CU_MEM_ALLOCATION_TYPE_PINNED, 0, {CU_MEM_LOCATION_TYPE_DEVICE}};
  CUmemAccessDesc writing = {properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  CUmemAccessDesc reading = {properties.location, CU_MEM_ACCESS_FLAGS_PROT_READ};
  CUmemGenericAllocationHandle blocks[2], found;
  CUdeviceptr start;
  size_t unit;
  OK(cuMemGetAllocationGranularity(&unit, &properties, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
  OK(cuMemAddressReserve(&start, 3 * unit, 8 * unit, 0, 0));
  EXPECT(start % (8 * unit) == 0);
  GIVES(cuMemCreate(blocks, unit / 2, &properties, 0), INVALID_VALUE);
  for (int i = 0; i < 2; i++) {
    OK(cuMemCreate(&blocks[i], unit, &properties, 0));
    OK(cuMemMap(start + i * unit, unit, 0, blocks[i], 0));
    GIVES(cuMemsetD8(start + i * unit, 0, 1), INVALID_VALUE);
    OK(cuMemSetAccess(start + i * unit, unit, &writing, 1));
  }
  GIVES(cuMemMap(start + unit, unit, 0, blocks[0], 0), INVALID_VALUE);
  GIVES(cuMemMap(start + 3 * unit, unit, 0, blocks[0], 0), INVALID_VALUE);
  OK(cuMemMap(start + 2 * unit, unit, 0, blocks[1], 0));
  OK(cuMemSetAccess(start + 2 * unit, unit, &reading, 1));
  OK(cuMemRelease(blocks[1]));
  GIVES(cuMemRelease(blocks[1]), INVALID_VALUE);

  CUfunction add = function_of(kernels(), "add");
  OK(cuMemsetD32(start + unit - 8, 30, 4));
  OK(launch(add, 0, start + unit - 8, 5));
  EXPECT(word_at(start + unit - 4) == 42 && word_at(start + 2 * unit + 4) == 42);
  GIVES(cuMemsetD8(start + 2 * unit, 0, 1), INVALID_VALUE);
  OK(cuMemRetainAllocationHandle(&found, (void *)(start + 2 * unit + 9)));
  EXPECT(found == blocks[1]);

  GIVES(cuMemAddressFree(start, 3 * unit), INVALID_VALUE);
  OK(cuMemUnmap(start, 3 * unit));
  OK(cuMemMap(start, unit, 0, found, 0));
  OK(cuMemSetAccess(start, unit, &writing, 1));
  EXPECT(word_at(start) == 42);
  OK(cuMemUnmap(start, unit));
  OK(launch(add, 0, start, 5));
  GIVES(cuCtxSynchronize(), ILLEGAL_ADDRESS);
}

CASE(a_stream_waits_for_a_word) {
  new_context();
  CUstream waiter, writer;
  CUdeviceptr flag = four_zeros(), values = four_zeros();
  OK(cuStreamCreate(&waiter, CU_STREAM_NON_BLOCKING));
  OK(cuStreamCreate(&writer, CU_STREAM_NON_BLOCKING));
  OK(cuMemsetD32(flag, -2, 1));
  OK(cuCtxSynchronize());
  OK(cuStreamWaitValue32(waiter, flag, 1, CU_STREAM_WAIT_VALUE_GEQ));
  OK(cuStreamWaitValue64(waiter, flag + 8, 1ull << 40, CU_STREAM_WAIT_VALUE_AND));
  OK(cuMemcpyDtoDAsync(values, flag, 4, waiter));
  OK(cuStreamWriteValue64(writer, flag + 8, 3ull << 40, 0));
  usleep(20000);
  GIVES(cuStreamQuery(waiter), NOT_READY);
  OK(cuStreamWriteValue32(writer, flag, 5, 0));
  OK(cuStreamSynchronize(waiter));
  EXPECT(word_at(values) == 5);
  GIVES(cuStreamWriteValue64(writer, flag + 4, 0, 0), INVALID_VALUE);
}
