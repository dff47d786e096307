// Texture and surface references.
//
// CUDA 12 removed them, and programs have since used the names `texture` and `surface` themselves.
// So the templates lie in a namespace, and serve only where a name has no other meaning.
#pragma once

#include "clang/AST/Mangle.h"
#include "clang/Sema/Lookup.h"
#include "clang/Sema/Sema.h"

namespace heddle {
using namespace clang;

/// Answers a search that has found nothing, if it is for one of the two templates.
inline bool findReferenceTemplate(Sema &sema, LookupResult &result) {
  const IdentifierInfo *name = result.getLookupName().getAsIdentifierInfo();
  if (!name || !(name->isStr("texture") || name->isStr("surface")) ||
      result.getLookupKind() != Sema::LookupOrdinaryName || result.isForRedeclaration())
    return false;
  ASTContext &context = sema.Context;
  auto homes = context.getTranslationUnitDecl()->lookup(&context.Idents.get("__heddle_references"));
  auto *home = homes.find_first<NamespaceDecl>();
  return home && sema.LookupQualifiedName(result, home);
}

/// A device link must tell the `static` references of its files apart.
inline void nameAfterFile(VarDecl *variable) {
  ASTContext &context = variable->getASTContext();
  std::string name = ASTNameGenerator(context).getName(variable);
  variable->addAttr(
      AsmLabelAttr::CreateImplicit(context, name + "_" + context.getCUIDHash().str()));
}

/// On the device a reference is a handle in constant memory, where a launch can tell its image.
inline void placeReferences(Decl *declaration) {
  if (isa<NamespaceDecl, LinkageSpecDecl>(declaration))
    for (Decl *member : cast<DeclContext>(declaration)->decls()) placeReferences(member);
  auto *variable = dyn_cast<VarDecl>(declaration);
  if (!variable || variable->isInvalidDecl() || variable->isTemplated()) return;
  QualType type = variable->getType();
  if (!type->isCUDADeviceBuiltinTextureType() && !type->isCUDADeviceBuiltinSurfaceType()) return;
  ASTContext &context = variable->getASTContext();
  if (context.getLangOpts().CUDAIsDevice) {
    variable->addAttr(CUDAConstantAttr::CreateImplicit(context));
    // This tells Heddle that the host writes the variable, even if it is `static`.
    if (variable->isThisDeclarationADefinition())
      variable->addAttr(UsedAttr::CreateImplicit(context));
  }
  if (context.getLangOpts().GPURelocatableDeviceCode && !variable->isExternallyVisible())
    nameAfterFile(variable);
}

} // namespace heddle
