// The API: its handles, options, modules and errors.
#pragma once

#include "harness.h"

inline void handles_and_versions() {
  int major, minor, debug_major, debug_minor;
  EXPECT(!nvvmVersion(&major, &minor) && major == 2);
  EXPECT(!nvvmIRVersion(&major, &minor, &debug_major, &debug_minor) && major == 2 && debug_major == 3);
  EXPECT(!nvvmLLVMVersion("compute_80", &major) && major == 7 && nvvmLLVMVersion("odd", &major) == NVVM_ERROR_INVALID_INPUT);
  EXPECT(!strcmp(nvvmGetErrorString(NVVM_ERROR_INVALID_IR), "NVVM_ERROR_INVALID_IR"));

  nvvmProgram program, copy;
  size_t size;
  EXPECT(nvvmCreateProgram(nullptr) == NVVM_ERROR_INVALID_PROGRAM && !nvvmCreateProgram(&program));
  EXPECT(nvvmCompileProgram(program, 0, nullptr) == NVVM_ERROR_NO_MODULE_IN_PROGRAM);
  EXPECT(nvvmGetCompiledResultSize(program, &size) == NVVM_ERROR_INVALID_PROGRAM);
  EXPECT(nvvmAddModuleToProgram(program, nullptr, 1, "") == NVVM_ERROR_INVALID_INPUT);
  string text = "\xef\xbb\xbf" + std::regex_replace(kernel(""), std::regex("\n"), "\r\n");
  EXPECT(!nvvmAddModuleToProgram(program, text.c_str(), text.size() + 1, nullptr) && !nvvmVerifyProgram(program, 0, nullptr));
  EXPECT(!nvvmGetProgramLogSize(program, &size) && size == 1);
  copy = program;
  EXPECT(!nvvmDestroyProgram(&program) && !program && nvvmVerifyProgram(copy, 0, nullptr) == NVVM_ERROR_INVALID_PROGRAM);
}

inline void faults_are_errors_with_causes() {
  auto fails = [](Compiled compiled, nvvmResult status, const char *cause) { return compiled.status == status && has(compiled.log, cause); };
  for (const char *option : {"-odd", "-opt=2", "-ftz", "-arch=sm_80", "-g=1"})
    EXPECT(fails(compile({kernel("")}, {option}), NVVM_ERROR_INVALID_OPTION, option));
  EXPECT(fails(compile({kernel("odd")}), NVVM_ERROR_INVALID_IR, "given.ll:3:1"));
  EXPECT(fails(compile({libdevice.substr(0, 40)}), NVVM_ERROR_INVALID_IR, "given.ll"));
  // LLVM's reader exits on the first of these, and crashes on the second.
  string with_lines = "!llvm.module.flags = !{!9}\n!9 = !{i32 2, !\"Debug Info Version\", i32 3}";
  EXPECT(fails(compile({kernel("%a = add i32 %a, 1", with_lines)}), NVVM_ERROR_INVALID_IR, "reference their own value"));
  EXPECT(fails(compile({kernel("call float @llvm.nvvm.atomic.load.add.f32.p0f32()")}), NVVM_ERROR_INVALID_IR, "given.ll"));
  EXPECT(fails(compile({"!nvvmir.version = !{!0}\n!0 = !{i32 1, i32 11}"}), NVVM_ERROR_IR_VERSION_MISMATCH, "1.11"));
  EXPECT(fails(compile({kernel("call void @llvm.nvvm.cluster.barrier(i32 0)")}), NVVM_ERROR_COMPILATION, "cluster.barrier"));
  EXPECT(fails(compile({kernel("call void @llvm.nvvm.membar(i32 %lane)")}), NVVM_ERROR_COMPILATION, "membar"));
  EXPECT(fails(compile({kernel(""), "define void @k() { ret void }"}), NVVM_ERROR_COMPILATION, "multiply defined"));
}

inline void modules_are_linked() {
  string user = kernel("%a = call i32 @outer()\nstore i32 %a, ptr %out");
  string outer = "declare i32 @inner()\ndefine linkonce_odr i32 @outer() { %a = call i32 @inner() ret i32 %a }";
  string inner = "define linkonce_odr i32 @inner() { ret i32 7 }";
  EXPECT(Loaded(compile({inner, outer, user})).first<int>() == 7);
  string library = "declare void @absent()\ndefine void @unused() { call void @absent() ret void }\n"
                   "define i32 @inner() { ret i32 8 }";
  Compiled lazily = compile({user, outer}, {}, {library});
  EXPECT(Loaded(lazily).first<int>() == 8 && !has(lazily.result, "absent"));
  EXPECT(has(compile({user}, {"-arch=compute_75"}).result, ".target sm_75"));
  EXPECT(has(compile({user}).result, ".extern .func outer("));
  EXPECT(Loaded(compile({user, outer, inner}, {"-gen-lto", "-opt=0", "-g"})).first<int>() == 7);

  string of_libdevice = kernel("%a = call i32 @__nv_popc(i32 7)\nstore i32 %a, ptr %out");
  EXPECT(Loaded(compile({of_libdevice}, {}, {"define i32 @__nv_popc(i32 %a) { ret i32 0 }"})).first<int>() == 3);
}

inline void the_host_sees_variables_and_bounds() {
  Loaded loaded(compile({kernel("%a = load i32, i32* @generic\nstore i32 %a, ptr %out", "@generic = global i32 1")}));
  CUdeviceptr variable;
  int nine = 9, most = 0;
  EXPECT(!cuModuleGetGlobal(&variable, nullptr, loaded.module, "generic") && !cuMemcpyHtoD(variable, &nine, 4));
  EXPECT(loaded.first<int>() == 9);
  EXPECT(!cuFuncGetAttribute(&most, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, loaded.function) && most == 64);
}

inline void arithmetic_follows_the_options() {
  string sum = kernel("%a = load volatile float, ptr @x\n%b = fmul float %a, %a\n%c = fsub float %b, 0x3FF0020000000000\n"
                      "store float %c, ptr %out", "@x = global float 0x3FF0010000000000");
  EXPECT(Loaded(compile({sum}, {"-fma=0"})).first<float>() == 0);
  string cut = kernel("%a = fptosi float 1.0e10 to i32\nstore i32 %a, ptr %out");
  EXPECT(Loaded(compile({cut})).first<int>() == INT32_MAX);
  string asks = kernel("%a = call i32 @__nvvm_reflect(ptr @question)\nstore i32 %a, ptr %out",
                       "@question = private constant [11 x i8] c\"__CUDA_FTZ\\00\"");
  EXPECT(Loaded(compile({asks})).first<int>() == 0);
  EXPECT(Loaded(compile({asks}, {"-ftz=1", "-prec-div=0", "-prec-sqrt=0"})).first<int>() == 1);
}

inline void system_calls() {
  string heap = kernel("%p = call ptr @malloc(i64 4)\nstore volatile i32 5, ptr %p\n%a = load volatile i32, ptr %p\n"
                       "call void @free(ptr %p)\nstore i32 %a, ptr %out");
  EXPECT(Loaded(compile({heap})).first<int>() == 5);
}

// Its error stays with the context.
inline void a_trap_fails_the_launch() {
  vector<int> memory(1);
  EXPECT(Loaded(compile({kernel("call void @llvm.trap()")})).run(memory) == CUDA_ERROR_LAUNCH_FAILED);
}
