// In device code that has no host side, a client finds a `static` variable by its plain name.
#pragma once

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"

namespace heddle {
using namespace clang;

inline void exposeStatics(Decl *declaration) {
  if (auto *block = dyn_cast<LinkageSpecDecl>(declaration))
    for (Decl *member : block->decls()) exposeStatics(member);
  auto *variable = dyn_cast<VarDecl>(declaration);
  if (!variable || variable->isInvalidDecl() || variable->isTemplated() ||
      !variable->getDeclContext()->getRedeclContext()->isTranslationUnit() ||
      isa<VarTemplateSpecializationDecl>(variable) || variable->isExternallyVisible() ||
      variable->getType().isConstQualified() || variable->hasAttr<AsmLabelAttr>() ||
      !(variable->hasAttr<CUDADeviceAttr>() || variable->hasAttr<CUDAConstantAttr>()))
    return;
  ASTContext &context = variable->getASTContext();
  if (context.getLangOpts().GPURelocatableDeviceCode) return;
  variable->addAttr(AsmLabelAttr::CreateImplicit(context, variable->getName()));
  // This tells Heddle that the host may write the variable.
  variable->addAttr(UsedAttr::CreateImplicit(context));
}

} // namespace heddle
