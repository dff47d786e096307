// What the host pass makes of kernels.
#pragma once

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/Mangle.h"
#include "spaces.h"

namespace heddle {

class Kernels {
public:
  explicit Kernels(ASTContext &context) : context(context) {}

  void noteDeclaration(FunctionDecl *function) {
    if (isKernel(function)) kernels.push_back(function);
    if (!function->getDescribedFunctionTemplate() || !function->getIdentifier()) return;
    bool &onlyKernels = templates.try_emplace(function->getIdentifier(), true).first->second;
    onlyKernels &= isKernel(function);
  }

  /// Whether there are function templates of this name, and all are kernels.
  bool isTemplateName(const IdentifierInfo *name) const { return templates.lookup(name); }

  /// The host needs only a kernel's signature. Its body may hold only for the device, and takes
  /// long to instantiate.
  void emptyTemplates() {
    for (FunctionDecl *kernel : kernels)
      if (kernel->isTemplated() && kernel->doesThisDeclarationHaveABody() && kernel->getBody())
        emptyBody(kernel);
  }

  /// clang names the function that launches a kernel apart from the kernel. To a host compiler they
  /// are one, so each that another file may rely on gets the kernel's name too.
  void addPlainNames(ASTConsumer &emitter) {
    llvm::SetVector<FunctionDecl *> all;
    for (FunctionDecl *kernel : kernels) {
      all.insert(kernel->getDefinition());
      if (FunctionTemplateDecl *pattern = kernel->getDescribedFunctionTemplate())
        for (FunctionDecl *instance : pattern->specializations())
          all.insert(instance->getDefinition());
    }
    std::unique_ptr<MangleContext> mangler(context.createMangleContext());
    for (FunctionDecl *kernel : all)
      if (kernel && !kernel->isTemplated() && !kernel->hasAttr<AsmLabelAttr>() &&
          !isDiscardableGVALinkage(context.GetGVALinkageForFunction(kernel)))
        emitter.HandleTopLevelDecl(DeclGroupRef(plainAlias(*mangler, kernel)));
  }

private:
  FunctionDecl *plainAlias(MangleContext &mangler, FunctionDecl *kernel) {
    std::string plain = symbol(mangler, kernel, KernelReferenceKind::Kernel);
    std::string stub = symbol(mangler, kernel, KernelReferenceKind::Stub);
    SourceLocation at = kernel->getLocation();
    auto *alias =
        FunctionDecl::Create(context, context.getTranslationUnitDecl(), at, at,
                             &context.Idents.get(plain), kernel->getType(), nullptr, SC_None);
    alias->addAttr(AsmLabelAttr::CreateImplicit(context, plain));
    alias->addAttr(AliasAttr::CreateImplicit(context, stub));
    alias->addAttr(WeakAttr::CreateImplicit(context));
    bool isHidden = kernel->getVisibility() == HiddenVisibility;
    alias->addAttr(VisibilityAttr::CreateImplicit(context, isHidden ? VisibilityAttr::Hidden
                                                                    : VisibilityAttr::Default));
    return alias;
  }

  static std::string symbol(MangleContext &mangler, FunctionDecl *kernel,
                            KernelReferenceKind kind) {
    std::string name;
    llvm::raw_string_ostream stream(name);
    if (mangler.shouldMangleDeclName(kernel)) mangler.mangleName(GlobalDecl(kernel, kind), stream);
    else
      stream << (kind == KernelReferenceKind::Stub ? "__device_stub__" : "") << kernel->getName();
    return name;
  }

  ASTContext &context;
  std::vector<FunctionDecl *> kernels;
  llvm::DenseMap<const IdentifierInfo *, bool> templates;
};

} // namespace heddle
