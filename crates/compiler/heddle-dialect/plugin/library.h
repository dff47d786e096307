// The functions that every `.cu` file starts with.
//
// They are read by clang's rules, because the device's `sin` or `malloc` overloads the C library's.
#pragma once

#include "spaces.h"

namespace heddle {

/// Lists the functions of a scope and of the namespaces in it, but not the members of classes.
inline void listFunctions(DeclContext *scope, std::vector<FunctionDecl *> &functions) {
  for (Decl *member : scope->decls()) {
    if (isa<NamespaceDecl, LinkageSpecDecl>(member))
      listFunctions(cast<DeclContext>(member), functions);
    else if (FunctionDecl *function = member->getAsFunction(); function && !function->isImplicit())
      functions.push_back(function);
  }
}

/// Puts what has been declared so far under nvcc's rules, but for names that both sides have.
inline void adoptLibrary(ASTContext &context, Spaces &spaces) {
  std::vector<FunctionDecl *> functions;
  listFunctions(context.getTranslationUnitDecl(), functions);
  llvm::DenseMap<DeclarationName, Space> sides;
  for (FunctionDecl *function : functions)
    if (Space space = clangSpace(function); space != Both)
      sides[function->getDeclName()] = sides.lookup(function->getDeclName()) | space;
  for (FunctionDecl *function : functions) {
    if (spaces.written(function) || isKernel(function)) continue;
    spaces.write(function, clangSpace(function));
    if (sides.lookup(function->getDeclName()) != Both) spaces.widen(function, clangSpace(function));
  }
}

} // namespace heddle
