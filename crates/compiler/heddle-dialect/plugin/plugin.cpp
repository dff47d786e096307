// A plugin that makes clang read nvcc's dialect. This file connects its parts to clang's hooks.
//
// The parts are headers because each translation unit that includes `Sema.h` is slow to compile.

#include "calls.h"
#include "clang/AST/ASTMutationListener.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "clang/Sema/SemaConsumer.h"
#include "clang/Sema/TemplateInstCallback.h"
#include "declarations.h"
#include "kernel_bodies.h"
#include "lambdas.h"
#include "library.h"
#include "references.h"
#include "shifts.h"
#include "snapshots.h"
#include "spellings.h"
#include "statics.h"
#include "variables.h"

namespace heddle {
namespace {

/// What `-plugin-arg-heddle` says.
struct Arguments {
  /// `default-device`
  Space usual = Host;
  /// `no-host`
  bool hasHost = true;
  /// `snapshots=SECONDS`
  unsigned snapshotSeconds = 0;
};

/// The state of one pass. It poses as an external source of declarations for the sake of the
/// questions that clang asks of one.
struct Dialect : ExternalSemaSource {
  Dialect(Sema &sema, Space usual) : sema(sema), spaces(sema, usual) {}

  void declared(FunctionDecl *function) {
    if (!std::exchange(hasLibrary, true)) adoptLibrary(sema.Context, spaces);
    declarations.settle(function);
    kernels.noteDeclaration(function);
  }

  void lexed(Token &token) {
    declarations.finishSpecializations();
    kernelBodies.followParser();
    spellings.mend(token);
  }

  ExtKind hasExternalDefinitions(const Decl *declaration) override {
    auto *function = dyn_cast<FunctionDecl>(declaration);
    return function && calls.isPutOff(function) ? EK_Always : EK_ReplyHazy;
  }

  bool LookupUnqualified(LookupResult &result, Scope *) override {
    return findReferenceTemplate(sema, result);
  }

  void AssignedLambdaNumbering(CXXRecordDecl *closure) override { lambdas.numbered(closure); }

  /// The file has been parsed, and its templates are about to be instantiated.
  void
  ReadPendingInstantiations(SmallVectorImpl<std::pair<ValueDecl *, SourceLocation>> &) override {
    llvm::erase_if(sema.PragmaAttributeStack, [](const Sema::PragmaAttributeGroup &group) {
      return group.Namespace && group.Namespace->isStr("__heddle");
    });
    variables.checkDeviceLocals();
    if (spaces.side == Host) kernels.emptyTemplates();
  }

  void ReadDeclsToCheckForDeferredDiags(Calls::Roots &roots) override { calls.check(roots); }

  Sema &sema;
  Spaces spaces;
  Declarations declarations{sema, spaces};
  Calls calls{sema, spaces};
  Lambdas lambdas{sema, spaces};
  Variables variables{sema};
  Kernels kernels{sema.Context};
  KernelBodies kernelBodies{sema, spaces};
  Spellings spellings{sema, kernels};
  bool hasLibrary = false;
};

Dialect &dialectOf(Sema &sema) { return static_cast<Dialect &>(*sema.Context.getExternalSource()); }

struct Instantiations : TemplateInstantiationCallback {
  using Step = Sema::CodeSynthesisContext;

  explicit Instantiations(KernelBodies &bodies) : bodies(bodies) {}

  void initialize(const Sema &) override {}
  void finalize(const Sema &) override {}

  void atTemplateBegin(const Sema &, const Step &step) override {
    if (step.Kind == Step::TemplateInstantiation)
      bodies.enter(dyn_cast_or_null<FunctionDecl>(step.Entity));
  }

  void atTemplateEnd(const Sema &, const Step &step) override {
    if (step.Kind == Step::TemplateInstantiation) bodies.leave(step.Entity);
  }

  KernelBodies &bodies;
};

/// Sees each declaration before the code generator does.
struct Consumer : SemaConsumer, ASTMutationListener {
  explicit Consumer(Arguments arguments) : arguments(arguments) {}

  void InitializeSema(Sema &sema) override {
    dialect = llvm::makeIntrusiveRefCnt<Dialect>(sema, arguments.usual);
    sema.Context.setExternalSource(dialect);
    sema.addExternalSource(dialect);
    sema.TemplateInstCallbacks.push_back(std::make_unique<Instantiations>(dialect->kernelBodies));
    // The token is the parser's own, and not constant.
    sema.PP.setTokenWatcher(
        [this](const Token &token) { dialect->lexed(const_cast<Token &>(token)); });
  }

  bool HandleTopLevelDecl(DeclGroupRef group) override {
    for (Decl *declaration : group) {
      dialect->kernelBodies.leave(declaration);
      placeReferences(declaration);
      if (!arguments.hasHost) exposeStatics(declaration);
      if (dialect->spaces.side == Device) limitShifts(declaration);
    }
    if (!dialect->sema.inTemplateInstantiation()) dialect->kernelBodies.followParser();
    dialect->variables.dropFalseAliases();
    return true;
  }

  void HandleCXXStaticMemberVarInstantiation(VarDecl *) override {
    dialect->variables.dropFalseAliases();
  }

  void HandleTranslationUnit(ASTContext &) override {
    Sema &sema = dialect->sema;
    if (dialect->spaces.side == Host && !sema.getDiagnostics().hasErrorOccurred())
      dialect->kernels.addPlainNames(sema.getASTConsumer());
  }

  ASTMutationListener *GetASTMutationListener() override { return this; }

  void DeclarationMarkedUsed(const Decl *declaration) override {
    if (auto *function = dyn_cast<FunctionDecl>(declaration)) dialect->calls.noteUse(function);
  }

  void VariableDefinitionInstantiated(const VarDecl *variable) override {
    dialect->variables.leaveUnconstructed(const_cast<VarDecl *>(variable));
  }

  const Arguments arguments;
  IntrusiveRefCntPtr<Dialect> dialect;
};

struct Action : PluginASTAction {
  bool ParseArgs(const CompilerInstance &, const std::vector<std::string> &words) override {
    for (StringRef word : words) {
      if (word == "default-device") arguments.usual = Device;
      if (word == "no-host") arguments.hasHost = false;
      if (word.consume_front("snapshots=")) word.getAsInteger(10, arguments.snapshotSeconds);
    }
    return true;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler, StringRef) override {
    if (unsigned seconds = arguments.snapshotSeconds)
      Snapshots::install(compiler.getPreprocessor(), seconds);
    return std::make_unique<Consumer>(arguments);
  }

  ActionType getActionType() override { return AddBeforeMainAction; }

  Arguments arguments;
};

/// The attributes that `heddle/dialect.h` uses. Like nvcc, they pass over what they do not apply
/// to.
struct Attributes : ParsedAttrInfo {
  Attributes() {
    static constexpr Spelling names[] = {{ParsedAttr::AS_GNU, "heddle_host"},
                                         {ParsedAttr::AS_GNU, "heddle_device"},
                                         {ParsedAttr::AS_GNU, "heddle_shared"},
                                         {ParsedAttr::AS_GNU, "heddle_function"},
                                         {ParsedAttr::AS_GNU, "heddle_variable"}};
    Spellings = names;
    IsSupportedByPragmaAttribute = true;
  }

  void getPragmaAttributeMatchRules(SmallVectorImpl<std::pair<attr::SubjectMatchRule, bool>> &rules,
                                    const LangOptions &) const override {
    rules.emplace_back(attr::SubjectMatchRule_function, true);
    rules.emplace_back(attr::SubjectMatchRule_variable_is_global, true);
  }

  AttrHandling handleDeclAttribute(Sema &sema, Decl *target,
                                   const ParsedAttr &attribute) const override {
    Dialect &dialect = dialectOf(sema);
    StringRef name = attribute.getAttrName()->getName();
    if (auto *function = dyn_cast<FunctionDecl>(target)) {
      if (name == "heddle_host") dialect.spaces.write(function, Host);
      if (name == "heddle_device") dialect.spaces.write(function, Device);
      if (name == "heddle_function") dialect.declared(function);
    } else if (auto *variable = dyn_cast<VarDecl>(target);
               variable && !isa<ParmVarDecl>(variable)) {
      if (name == "heddle_device") dialect.variables.makeDevice(variable, attribute);
      if (name == "heddle_shared") dialect.variables.makeShared(variable, attribute);
      if (name == "heddle_variable" && dialect.spaces.usual == Device)
        dialect.variables.placeByDefault(variable, attribute);
    }
    return AttributeApplied;
  }
};

} // namespace

/// Loading the plugin calls this. The wheel's clang has it linked in, and calls it by itself.
#ifndef HEDDLE_LINKED_IN
[[gnu::constructor]]
#endif
void registerDialect() {
  static FrontendPluginRegistry::Add<Action> action("heddle", "reads nvcc's dialect");
  static ParsedAttrInfoRegistry::Add<Attributes> attributes("heddle", "nvcc's qualifiers");
}

} // namespace heddle
