// Compiles NVVM IR, and runs it through the driver API.
#pragma once

#include <cuda.h>
#include <nvvm.h>

#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <functional>
#include <regex>
#include <set>
#include <string>
#include <vector>

using std::string, std::to_string, std::vector;

inline int failures;
inline string libdevice;

#define EXPECT(...) ((__VA_ARGS__) || (printf("%s:%d: %s\n", __FILE__, __LINE__, #__VA_ARGS__), ++failures))

inline bool has(const string &text, const string &part) { return text.find(part) != string::npos; }

struct Compiled {
  nvvmResult status;
  string result, log;
};

inline Compiled compile(const vector<string> &modules, vector<const char *> options = {}, const vector<string> &lazy = {libdevice}) {
  nvvmProgram program;
  nvvmCreateProgram(&program);
  for (const string &module : modules) nvvmAddModuleToProgram(program, module.data(), module.size(), "given.ll");
  for (const string &module : lazy) nvvmLazyAddModuleToProgram(program, module.data(), module.size(), nullptr);
  Compiled compiled{nvvmCompileProgram(program, options.size(), options.data())};
  size_t size = 0;
  nvvmGetCompiledResultSize(program, &size);
  compiled.result.resize(size);
  nvvmGetCompiledResult(program, compiled.result.data());
  nvvmGetProgramLogSize(program, &size);
  compiled.log.resize(size);
  nvvmGetProgramLog(program, compiled.log.data());
  nvvmDestroyProgram(&program);
  return compiled;
}

// A module with the kernel `k`, which has `%out` and `%lane`. It declares what its body calls.
inline string kernel(const string &body, const string &others = "") {
  static const std::regex call(R"(call (.*?)(@[\w.]+)\((.*)\))"), value(R"( [^ ,]+(,|$))");
  string text = "define void @k(i8* %out) {\n%lane = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()\n" + body + "\nret void\n}\n";
  std::set<string> declarations;
  for (std::sregex_iterator at(text.begin(), text.end(), call), end; at != end; ++at)
    if (!has(others, at->str(2) + "("))
      declarations.insert("declare " + at->str(1) + at->str(2) + "(" + std::regex_replace(at->str(3), value, "$1") + ")\n");
  for (const string &declaration : declarations) text += declaration;
  return text + others + R"(
    !nvvm.annotations = !{!0}
    !0 = !{void (i8*)* @k, !"kernel", i32 1, !"maxntidx", i32 64}
    !nvvmir.version = !{!1}
    !1 = !{i32 2, i32 0})";
}

struct Loaded {
  CUmodule module = nullptr;
  CUfunction function = nullptr;

  explicit Loaded(const Compiled &compiled) {
    char log[1024] = "";
    CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    void *values[] = {log, (void *)sizeof log};
    if (compiled.status || cuModuleLoadDataEx(&module, compiled.result.data(), 2, options, values)) {
      printf("%s%s\n", compiled.log.c_str(), log);
      exit(1);
    }
    cuModuleGetFunction(&function, module, "k");
  }

  // Runs one warp on a copy of `memory`, and copies it back.
  template <class T> CUresult run(vector<T> &memory) {
    CUdeviceptr device;
    size_t bytes = memory.size() * sizeof(T);
    cuMemAlloc(&device, bytes);
    cuMemcpyHtoD(device, memory.data(), bytes);
    void *arguments[] = {&device};
    CUresult status = cuLaunchKernel(function, 1, 1, 1, 32, 1, 1, 0, nullptr, arguments, nullptr);
    return status ? status : cuMemcpyDtoH(memory.data(), device, bytes);
  }

  template <class T> T first() {
    vector<T> memory(1);
    EXPECT(run(memory) == CUDA_SUCCESS);
    return memory[0];
  }
};

// Calls with their results, which all run in one kernel.
struct Table {
  struct Row {
    string type, call;
    std::function<double(int lane)> expected;
    double tolerance;
  };
  vector<Row> rows;
  string body;

  // A call whose result is a struct ends in the member to take, as in `... @f(i32 1), 0`.
  void each(const string &type, const string &call, std::function<double(int)> expected, double tolerance = 0) {
    string row = to_string(rows.size()), result = "%r" + row;
    if (call[0] == '{')
      body += "%s" + row + " = call " + call.substr(0, call.size() - 3) + "\n" + result + " = extractvalue " +
              call.substr(0, call.find('}') + 1) + " %s" + row + call.substr(call.size() - 3);
    else
      body += result + " = call " + type + " " + call;
    body += "\n%i" + row + " = add i32 %lane, " + to_string(32 * rows.size()) + "\n%p" + row +
            " = getelementptr i64, ptr %out, i32 %i" + row + "\nstore " + type + " " + result + ", ptr %p" + row + "\n";
    rows.push_back({type, call, expected, tolerance});
  }

  void all(const string &type, const string &call, double expected, double tolerance = 0) {
    each(type, call, [=](int) { return expected; }, tolerance);
  }

  void check(const string &start = "", const string &others = "") {
    union Slot {
      int64_t i64;
      int32_t i32;
      float f32;
      double f64;
    };
    vector<Slot> slots(32 * rows.size());
    EXPECT(Loaded(compile({kernel(start + body, others)})).run(slots) == CUDA_SUCCESS);
    for (size_t at = 0; at < slots.size(); at++) {
      const Row &row = rows[at / 32];
      Slot slot = slots[at];
      double got = row.type == "double" ? slot.f64 : row.type == "float" ? slot.f32 : row.type == "i32" ? slot.i32 : (double)slot.i64;
      double expected = row.expected(at % 32);
      if (got == expected || std::abs(got - expected) <= row.tolerance * std::abs(expected)) continue;
      printf("%s gives %.17g in lane %zu, not %.17g\n", row.call.c_str(), got, at % 32, expected);
      failures++, at |= 31;
    }
  }
};
