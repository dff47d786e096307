// NVRTC's functions and options.
#include "harness.h"

CASE(each_product_exists_when_the_manual_says) {
  Program program(storing("", "__CUDA_ARCH__"));
  program.build({"-arch=compute_70"});
  EXPECT(program.cubin().empty() && program.lto().empty() && program.log().empty());
  EXPECT(program.ptx().find('\0') == program.ptx().size() - 1);
  EXPECT(run(load(program.ptx().data())) == 700);

  std::string cubin = program.build({"--gpu-architecture", "sm_90a"}).cubin();
  // As CuPy does.
  cubin.back() = '!';
  EXPECT(run(load(cubin.data())) == 800);
  program.build({"-arch=sm_75", "-dlto"});
  EXPECT(program.cubin().empty() && run(load(program.lto().data())) == 750);
}

CASE(misuse_has_its_results) {
  nvrtcProgram handle = nullptr;
  size_t size;
  const char *name;
  EXPECT(nvrtcCreateProgram(&handle, nullptr, "", 0, 0, 0) == NVRTC_ERROR_INVALID_INPUT);
  EXPECT(nvrtcCreateProgram(&handle, "", "", 1, 0, 0) == NVRTC_ERROR_INVALID_INPUT);
  EXPECT(nvrtcCreateProgram(&handle, "", "", -1, 0, 0) == NVRTC_ERROR_INVALID_INPUT);
  EXPECT(nvrtcCompileProgram(handle, 0, 0) == NVRTC_ERROR_INVALID_PROGRAM);
  EXPECT(nvrtcDestroyProgram(&handle) == NVRTC_ERROR_INVALID_PROGRAM);
  EXPECT(nvrtcGetErrorString(NVRTC_ERROR_CANCELLED) == std::string("NVRTC_ERROR_CANCELLED"));

  Program program("");
  EXPECT(nvrtcGetPTXSize(program.handle, &size) == NVRTC_ERROR_INVALID_PROGRAM);
  EXPECT(nvrtcGetLoweredName(program.handle, "k", &name) ==
         NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION);
  for (const char *option : {"-O9", "--Dx", "-ftz=maybe", "-G=1", "-I", "-arch=sm_83", "x", "-é"})
    EXPECT(program.compile({option}) == NVRTC_ERROR_INVALID_OPTION && has(program.log(), "error"));
  program.build({"", "-restrict", "--maxrregcount=32", "-Xptxas -v", "--minimal", "-std=c++03"});
  EXPECT(nvrtcGetLoweredName(program.handle, "k", &name) == NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID);
  EXPECT(nvrtcAddNameExpression(program.handle, "k") ==
         NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION);
  OK(nvrtcSetFlowCallback(program.handle, [](void *, void *) { return 1; }, nullptr));
  EXPECT(program.compile() == NVRTC_ERROR_CANCELLED);
}

CASE(logs_name_the_source_and_its_lines) {
  Program program("\xef\xbb\xbf// one\r\n#include \"in/a.h\"\r\n\r\nint x = y;", {"in/a.h"},
                  {"\n#warning careful"});
  EXPECT(program.compile() == NVRTC_ERROR_COMPILATION);
  EXPECT(program.log().find("In file included from a \"é\".cu:2:\nin/a.h:2:2: warning") == 0);
  EXPECT(has(program.log(), "\na \"é\".cu:4:9: error: use of undeclared identifier 'y'"));

  Program wasteful(storing("__device__ void f() { int idle; }", "1"));
  EXPECT(has(wasteful.build().log(), "warning: unused variable 'idle'"));
  EXPECT(wasteful.build({"-w"}).log().empty());

  Program unlinked(storing("__device__ int absent();", "absent()"));
  EXPECT(unlinked.compile({"-arch=sm_80"}) == NVRTC_ERROR_COMPILATION);
  EXPECT(has(unlinked.log(), ".cu:2:") && has(unlinked.log(), "absent"));
}

CASE(macros_and_headers_come_from_options_and_memory) {
  Program program(storing("#include <a/b.h>\n#include \"../up.h\"", "A + B + F(C) + UP + FIRST"),
                  {"a/b.h", "a/c.h", "../up.h", "first.h", "first.h"},
                  {"#include \"c.h\"", "#define C 100", "#define UP 1000", "#define FIRST 0", "?"});
  program.build({"-DA", "--define-macro=B=7", "-U", "B", "-D B=20", "-DF(x)=2*x", "-Dint3=?",
                 "--pre-include=first.h"});
  EXPECT(run(load(program.ptx().data())) == 1221);
}

namespace space {
template <class> struct Box;
}

CASE(name_expressions_instantiate_and_are_lowered) {
  std::string type;
  OK(nvrtcGetTypeName<space::Box<const short>>(&type));
  std::string instance = "size<" + type + ">";
  Program program(R"(
    namespace space { template <class T> struct Box { T three[3]; }; }
    template <class T> __global__ void size(int *p) { *p = sizeof(T); }
    static __constant__ int hidden = 5;
    static __global__ void read(int *p) { *p = hidden; })");
  for (const char *expression : {instance.c_str(), "&read", "&hidden"})
    OK(nvrtcAddNameExpression(program.handle, expression));
  for (const char *linking : {"-dw", "-dc"}) {
    CUmodule module = load(program.build({linking}).ptx().data());
    EXPECT(run(module, program.lowered(instance.c_str())) == 6);
    CUdeviceptr place;
    int nine = 9;
    OK(cuModuleGetGlobal(&place, nullptr, module, program.lowered("&hidden")));
    OK(cuMemcpyHtoD(place, &nine, sizeof nine));
    EXPECT(run(module, program.lowered("&read")) == 9);
  }
}

CASE(a_static_variable_has_its_plain_name) {
  Program program(storing("static __constant__ int table[2] = {1, 2};", "table[1]"));
  CUmodule module = load(program.build().ptx().data());
  CUdeviceptr place;
  int values[] = {3, 4};
  OK(cuModuleGetGlobal(&place, nullptr, module, "table"));
  OK(cuMemcpyHtoD(place, values, sizeof values));
  EXPECT(run(module) == 4);
}

CASE(relocatable_code_links) {
  std::string own = "static __global__ void own(int *p) { *p = N; }";
  Program caller(storing(own + "__device__ int f(int); extern __device__ int w;", "f(w)"));
  Program callee(own + "__device__ int w = 4; __device__ int f(int x) { return x * x; }");
  CUlinkState state;
  OK(cuLinkCreate(0, nullptr, nullptr, &state));
  for (Program *program : {&caller, &callee}) {
    OK(nvrtcAddNameExpression(program->handle, "own"));
    std::string ptx = program->build({"-rdc=true", program == &caller ? "-DN=1" : "-DN=2"}).ptx();
    OK(cuLinkAddData(state, CU_JIT_INPUT_PTX, ptx.data(), ptx.size(), "", 0, nullptr, nullptr));
  }
  void *image;
  size_t size;
  OK(cuLinkComplete(state, &image, &size));
  CUmodule module = load(image);
  EXPECT(run(module) == 16);
  EXPECT(run(module, caller.lowered("own")) == 1 && run(module, callee.lowered("own")) == 2);
}
