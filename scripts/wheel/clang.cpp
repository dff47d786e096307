// The wheel's clang: its driver and its front end, with Heddle's plugin linked in.
//
// clang's libraries lack a `main`. This one has only the actions that compile and preprocess, which
// leaves the analyzer and the other tools out of the wheel.

#include "clang/Basic/Stack.h"
#include "clang/CodeGen/CodeGenAction.h"
#include "clang/Driver/Compilation.h"
#include "clang/Driver/Driver.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Frontend/TextDiagnosticBuffer.h"
#include "clang/Frontend/TextDiagnosticPrinter.h"
#include "clang/Frontend/Utils.h"
#include "clang/Options/OptionUtils.h"
#include "llvm/Plugins/PassPlugin.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/TargetParser/Host.h"

using namespace clang;

namespace heddle {
void registerDialect();
}

/// Debian's clang expects Polly to be linked in.
llvm::PassPluginLibraryInfo getPollyPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "Polly", "absent", [](llvm::PassBuilder &) {}};
}

namespace {

using Words = ArrayRef<const char *>;

int fail(const Twine &why) {
  llvm::errs() << "clang: error: " << why << "\n";
  return 1;
}

#define REGISTER(name)                                                                             \
  LLVMInitialize##name##TargetInfo(), LLVMInitialize##name##Target(),                              \
      LLVMInitialize##name##TargetMC(), LLVMInitialize##name##AsmPrinter()

void registerBackEnds() {
  REGISTER(NVPTX);
#ifdef __aarch64__
  REGISTER(AArch64), LLVMInitializeAArch64AsmParser();
#else
  REGISTER(X86), LLVMInitializeX86AsmParser();
#endif
}

std::unique_ptr<FrontendAction> actionFor(frontend::ActionKind kind) {
  switch (kind) {
  case frontend::EmitAssembly: return std::make_unique<EmitAssemblyAction>();
  case frontend::EmitBC: return std::make_unique<EmitBCAction>();
  case frontend::EmitLLVM: return std::make_unique<EmitLLVMAction>();
  case frontend::EmitObj: return std::make_unique<EmitObjAction>();
  case frontend::ParseSyntaxOnly: return std::make_unique<SyntaxOnlyAction>();
  case frontend::PrintPreprocessedInput: return std::make_unique<PrintPreprocessedAction>();
  case frontend::RunPreprocessorOnly: return std::make_unique<PreprocessOnlyAction>();
  default: return nullptr;
  }
}

int runFrontEnd(const std::string &program, Words words) {
  // Messages about the options wait until those have said how to print them.
  DiagnosticOptions defaults;
  TextDiagnosticBuffer early;
  DiagnosticsEngine parsing(DiagnosticIDs::create(), defaults, &early, false);
  auto invocation = std::make_shared<CompilerInvocation>();
  bool isValid = CompilerInvocation::CreateFromArgs(*invocation, words, parsing, program.c_str());
  std::string &resources = invocation->getHeaderSearchOpts().ResourceDir;
  if (resources.empty()) resources = GetResourcesPath(program);

  auto compiler = std::make_unique<CompilerInstance>(invocation);
  compiler->createVirtualFileSystem(llvm::vfs::getRealFileSystem(), &early);
  compiler->createDiagnostics();
  early.FlushDiagnostics(compiler->getDiagnostics());
  if (!isValid) return 1;

  const FrontendOptions &options = compiler->getFrontendOpts();
  for (const std::string &plugin : options.Plugins) {
    if (llvm::sys::path::filename(plugin) != "dialect.so")
      return fail("Heddle's own clang cannot load the plugin " + plugin);
    heddle::registerDialect();
  }
  std::vector<const char *> forLlvm{"clang"};
  for (const std::string &word : options.LLVMArgs) forLlvm.push_back(word.c_str());
  if (forLlvm.size() > 1) llvm::cl::ParseCommandLineOptions(forLlvm.size(), forLlvm.data());

  std::unique_ptr<FrontendAction> action = actionFor(options.ProgramAction);
  if (!action) return fail("Heddle's own clang only compiles and preprocesses");
  bool succeeded = compiler->ExecuteAction(*action);
  llvm::BuryPointer(std::move(action));
  llvm::BuryPointer(std::move(compiler));
  return !succeeded;
}

int runDriver(const std::string &program, Words words) {
  std::unique_ptr<DiagnosticOptions> options = CreateAndPopulateDiagOpts(words);
  TextDiagnosticPrinter printer(llvm::errs(), *options);
  printer.setPrefix("clang");
  DiagnosticsEngine diagnostics(DiagnosticIDs::create(), *options, &printer, false);
  ProcessWarningOptions(diagnostics, *options, *llvm::vfs::getRealFileSystem(), false);

  driver::Driver driver(program, llvm::sys::getDefaultTargetTriple(), diagnostics);
  std::unique_ptr<driver::Compilation> steps(driver.BuildCompilation(words));
  if (!steps || steps->containsError()) return 1;
  SmallVector<std::pair<int, const driver::Command *>> failed;
  return driver.ExecuteCompilation(*steps, failed) != 0 || !failed.empty();
}

} // namespace

extern "C" int heddle_clang(int count, char **given) {
  noteBottomOfStack();
  llvm::InitLLVM started(count, given);
  registerBackEnds();
  SmallVector<const char *> words(given, given + count);
  llvm::BumpPtrAllocator storage;
  if (llvm::Error error = driver::expandResponseFiles(words, false, storage))
    return fail(toString(std::move(error)));

  std::string program = llvm::sys::fs::getMainExecutable(given[0], nullptr);
  StringRef tool = words.size() > 1 ? words[1] : "";
  if (tool == "-cc1") return runFrontEnd(program, Words(words).drop_front(2));
  if (tool.starts_with("-cc1")) return fail("Heddle's own clang has no " + tool);
  return runDriver(program, words);
}
