static char code[1 << 20];

static size_t shared_for(int threads) { return threads > 96 ? 1 << 20 : 0; }

CASE(a_module_has_kernels_and_variables) {
  new_context();
  CUmodule module = kernels(), other = kernels(), found;
  CUfunction add = function_of(module, "add"), all[3];
  CUdeviceptr values = four_zeros(), offset, launches;
  size_t size;
  unsigned count, is_managed;
  OK(cuModuleGetGlobal(&offset, &size, module, "offset"));
  OK(cuModuleGetGlobal(&launches, NULL, module, "launches"));
  EXPECT(size == 4 && word_at(offset) == 7);
  OK(cuMemcpyHtoD(offset, &(int){100}, 4));
  OK(launch(add, 0, values, 1));
  OK(launch(function_of(other, "add"), 0, values, 1));
  OK(cuLaunchCooperativeKernel(add, 1, 1, 1, 4, 1, 1, 0, 0, (void *[]){&values, &(int){0}}));
  OK(cuPointerGetAttribute(&is_managed, CU_POINTER_ATTRIBUTE_IS_MANAGED, launches));
  EXPECT(word_at(values + 12) == 209 && is_managed && *(int *)launches == 2);

  OK(cuModuleGetFunctionCount(&count, module));
  OK(cuModuleEnumerateFunctions(all, 3, module));
  OK(cuFuncGetModule(&found, add));
  EXPECT(count == 3 && all[0] == add && found == module);
  int grid, block;
  OK(cuOccupancyMaxPotentialBlockSize(&grid, &block, add, shared_for, 0, 0));
  EXPECT(grid > 0 && block > 0 && block <= 96);
  GIVES(cuModuleGetFunction(all, module, "offset"), NOT_FOUND);
  GIVES(cuModuleGetGlobal(&offset, NULL, module, "add"), NOT_FOUND);

  OK(launch(add, 0, values, 1));
  OK(cuModuleUnload(module));
  EXPECT(word_at(values) == 310);
  GIVES(launch(add, 0, values, 1), INVALID_HANDLE);
}

CASE(a_library_outlasts_contexts) {
  CUlibrary library, found;
  CUkernel add;
  CUmodule module;
  CUdeviceptr offset;
  read_file("kernels.cubin", &code);
  OK(cuLibraryLoadData(&library, code, NULL, NULL, 0, NULL, NULL, 0));
  memset(code, 0, sizeof code);
  OK(cuLibraryGetKernel(&add, library, "add"));
  OK(cuCtxDestroy(new_context()));
  new_context();
  CUdeviceptr values = four_zeros();
  OK(launch((CUfunction)add, 0, values, 1));
  OK(cuLibraryGetGlobal(&offset, NULL, library, "offset"));
  OK(cuKernelGetLibrary(&found, add));
  EXPECT(word_at(values) == 8 && word_at(offset) == 7 && found == library);
  OK(cuLibraryGetManaged(&offset, NULL, library, "launches"));
  GIVES(cuLibraryGetManaged(&offset, NULL, library, "offset"), NOT_FOUND);
  OK(cuLibraryGetModule(&module, library));
  GIVES(cuModuleUnload(module), NOT_PERMITTED);
  OK(cuLibraryUnload(library));
}

CASE(a_reset_gives_a_library_fresh_variables) {
  CUlibrary library;
  CUkernel add;
  CUdeviceptr offset, launches;
  OK(cuLibraryLoadFromFile(&library, "kernels.cubin", NULL, NULL, 0, NULL, NULL, 0));
  OK(cuLibraryGetKernel(&add, library, "add"));
  for (int round = 0; round < 2; round++) {
    OK(cudaSetDevice(0));
    CUdeviceptr values = four_zeros();
    OK(launch((CUfunction)add, 0, values, 1));
    OK(cuLibraryGetGlobal(&offset, NULL, library, "offset"));
    OK(cuLibraryGetManaged(&launches, NULL, library, "launches"));
    EXPECT(word_at(values) == 8 && word_at(launches) == 1);
    OK(cuMemcpyHtoD(offset, &(int){100}, 4));
    OK(cuCtxDestroy(new_context()));
    EXPECT(word_at(offset) == 100);
    OK(cudaDeviceReset());
  }
}

#define PTX_START ".version 8.0\n.target sm_80\n.address_size 64\n"

CASE(bad_code_is_refused_with_its_cause) {
  new_context();
  CUmodule module;
  char log[200];
  CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  void *values[] = {log, (void *)sizeof log};
  GIVES(cuModuleLoadDataEx(&module, PTX_START ".entry k() { frob; }", 2, options, values),
        INVALID_PTX);
  EXPECT(strstr(log, "frob") && (size_t)values[1] == strlen(log));
  EXPECT(strstr(described(CUDA_ERROR_INVALID_PTX), "frob"));
  log[4] = '!', values[1] = (void *)4;
  GIVES(cuModuleLoadDataEx(&module, "\177ELF\2\1", 2, options, values), NO_BINARY_FOR_GPU);
  EXPECT(strlen(log) == 3 && log[4] == '!');
  GIVES(cuModuleLoadData(&module, "text"), INVALID_IMAGE);
  GIVES(cuModuleLoadData(&module, NULL), INVALID_VALUE);
  GIVES(cuModuleLoad(&module, "no such file"), FILE_NOT_FOUND);
  code[read_file("kernels.cubin", &code) / 2] ^= 1;
  GIVES(cuModuleLoadData(&module, code), INVALID_IMAGE);

  OK(cuModuleLoadData(&module, PTX_START ".visible .entry k() .reqntid 8 { ret; }"));
  GIVES(launch(function_of(module, "k"), 0, 0, 0), INVALID_VALUE);
}

static void expect_linked(const void *linked) {
  CUmodule module;
  CUdeviceptr values = four_zeros();
  OK(cuModuleLoadData(&module, linked));
  OK(launch(function_of(module, "call"), 0, values, 5));
  EXPECT(word_at(values + 12) == 15);
}

CASE(the_driver_links_code_and_objects) {
  new_context();
  CUlinkState link;
  char log[200];
  void *linked;
  CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  OK(cuLinkCreate(2, options, (void *[]){log, (void *)sizeof log}, &link));
  OK(cuLinkComplete(link, &linked, NULL));
  size_t size = read_file("caller.cubin", &code);
  OK(cuLinkAddData(link, CU_JIT_INPUT_CUBIN, code, size, NULL, 0, NULL, NULL));
  EXPECT(cuLinkComplete(link, &linked, &size) && strstr(log, "triple"));
  OK(cuLinkAddFile(link, CU_JIT_INPUT_OBJECT, "callee.o", 0, NULL, NULL));
  OK(cuLinkComplete(link, &linked, &size));
  expect_linked(linked);
  OK(cuLinkDestroy(link));
  GIVES(cuLinkDestroy(link), INVALID_HANDLE);
}

nvJitLinkResult __nvJitLinkComplete_12_4(nvJitLinkHandle);

CASE(nvjitlink_links_code_and_objects) {
  nvJitLinkHandle link;
  size_t size;
  EXPECT(nvJitLinkCreate(&link, 0, NULL) == NVJITLINK_ERROR_MISSING_ARCH);
  EXPECT(nvJitLinkCreate(&link, 1, (const char *[]){"-odd"}) == NVJITLINK_ERROR_UNRECOGNIZED_OPTION);
  OK(nvJitLinkGetErrorLog(link, code));
  EXPECT(strstr(code, "-odd"));
  OK(nvJitLinkCreate(&link, 3, (const char *[]){"-arch=sm_80", "-lto", "-ptx"}));
  EXPECT(nvJitLinkAddData(link, NVJITLINK_INPUT_PTX, ".entry", 6, "a") == NVJITLINK_ERROR_PTX_COMPILE);
  OK(nvJitLinkAddFile(link, NVJITLINK_INPUT_OBJECT, "callee.o"));
  size = read_file("caller.cubin", &code);
  OK(nvJitLinkAddData(link, NVJITLINK_INPUT_ANY, code, size, "caller"));
  OK(__nvJitLinkComplete_12_4(link));
  new_context();
  OK(nvJitLinkGetLinkedCubin(link, code));
  expect_linked(code);
  OK(nvJitLinkGetLinkedPtxSize(link, &size));
  OK(nvJitLinkGetLinkedPtx(link, code));
  EXPECT(size == strlen(code) + 1);
  expect_linked(code);
  OK(nvJitLinkDestroy(&link));
  EXPECT(!link);
}

CASE(a_module_has_texture_references) {
  new_context();
  CUmodule module = kernels();
  CUtexref table;
  CUdeviceptr from = four_zeros(), to = four_zeros(), found;
  float values[] = {1, 2, 3, 4};
  OK(cuMemcpyHtoD(from, values, sizeof values));
  GIVES(cuModuleGetTexRef(&table, module, "offset"), NOT_FOUND);
  OK(cuModuleGetTexRef(&table, module, "table"));
  OK(cuTexRefSetFormat(table, CU_AD_FORMAT_UNSIGNED_INT8, 1));
  OK(cuTexRefSetAddress(NULL, table, from, sizeof values));
  OK(cuTexRefSetFormat(table, CU_AD_FORMAT_FLOAT, 1));
  OK(launch(function_of(module, "look_up"), 0, to, 0));
  OK(cuMemcpyDtoH(values, to, sizeof values));
  OK(cuTexRefGetAddress(&found, table));
  EXPECT(values[0] == 4 && values[3] == 1 && found == from);
}
