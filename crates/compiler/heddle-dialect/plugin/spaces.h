// Execution spaces as nvcc understands them.
//
// To clang a function's space is part of its signature, and a call across spaces fails in both
// passes. To nvcc a space only says for which side code is made. So the spaces that a program
// writes are kept here, and clang is told that each function of this pass's side is `__host__
// __device__`. Such a function may name any other, and any other may name it.
#pragma once

#include "clang/AST/ASTLambda.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Sema/Sema.h"

namespace heddle {
using namespace clang;

/// A set of sides.
enum Space : unsigned { Unstated = 0, Host = 1, Device = 2, Both = Host | Device };

inline Space operator|(Space a, Space b) { return Space(unsigned(a) | unsigned(b)); }

inline bool isKernel(const FunctionDecl *function) { return function->hasAttr<CUDAGlobalAttr>(); }

/// The space that clang sees.
inline Space clangSpace(const FunctionDecl *function) {
  if (isKernel(function)) return Device;
  if (!function->hasAttr<CUDADeviceAttr>()) return Host;
  return function->hasAttr<CUDAHostAttr>() ? Both : Device;
}

/// What a side runs in the place of the other's functions. `heddle/dialect.h` defines it.
constexpr const char *StandIn = "__heddle_other_side";

inline bool hasStandIn(const FunctionDecl *function) {
  auto *label = function->getAttr<AsmLabelAttr>();
  return label && label->getLabel() == StandIn;
}

inline void emptyBody(FunctionDecl *definition) {
  SourceRange body = definition->getBody()->getSourceRange();
  definition->setBody(
      CompoundStmt::Create(definition->getASTContext(), {}, {}, body.getBegin(), body.getEnd()));
}

/// The attributes are implicit, since clang would want a specialization to repeat written ones.
inline void setClangSpace(FunctionDecl *function, Space space) {
  ASTContext &context = function->getASTContext();
  function->dropAttrs<CUDAHostAttr, CUDADeviceAttr>();
  if (space & Device) function->addAttr(CUDADeviceAttr::CreateImplicit(context));
  if (space == Both) function->addAttr(CUDAHostAttr::CreateImplicit(context));
  if (space == Both && hasStandIn(function)) function->dropAttr<AsmLabelAttr>();
}

class Spaces {
public:
  Spaces(Sema &sema, Space usual)
      : side(sema.getLangOpts().CUDAIsDevice ? Device : Host), usual(usual) {}

  /// The side that this pass makes code for.
  const Space side;
  /// The space of what states none.
  const Space usual;

  Space orUsual(Space space) const { return space ? space : usual; }

  /// What this declaration says itself.
  Space own(const FunctionDecl *function) const { return entries.lookup(key(function)).own; }

  /// That, and what it shares with related declarations.
  Space written(const FunctionDecl *function) const {
    Entry entry = entries.lookup(key(function));
    return entry.own | entry.shared;
  }

  void write(const FunctionDecl *function, Space space) {
    entries[key(function)].own = own(function) | space;
  }

  /// Where nvcc would have the function run.
  Space of(const FunctionDecl *function) const {
    if (Space space = written(function)) return space;
    const FunctionDecl *outer = isLambdaCallOperator(function) ? enclosing(function) : nullptr;
    return outer ? of(outer) : clangSpace(function);
  }

  /// Adds to the space of all declarations of a function, and tells clang.
  void widen(FunctionDecl *function, Space space) {
    bool isCallable = space & side || function->isConstexpr();
    for (FunctionDecl *declaration : function->redecls()) {
      Space &shared = entries[key(declaration)].shared;
      shared = shared | space;
      // clang allows no further attributes on a function that has a version for each CPU.
      if (declaration->hasAttr<TargetAttr>() || declaration->hasAttr<TargetClonesAttr>())
        setClangSpace(declaration, space);
      else setClangSpace(declaration, isCallable ? Both : space);
    }
  }

  static const FunctionDecl *enclosing(const Decl *inner) {
    const DeclContext *context = inner->getDeclContext();
    while (context && !isa<FunctionDecl>(context)) context = context->getParent();
    return cast_or_null<FunctionDecl>(context);
  }

private:
  /// An instance of a template has the location of its pattern, and so the same space.
  static SourceLocation key(const FunctionDecl *function) {
    if (!isLambdaCallOperator(function)) return function->getLocation();
    return cast<CXXMethodDecl>(function)->getParent()->getLocation();
  }

  struct Entry {
    Space own = Unstated, shared = Unstated;
  };

  llvm::DenseMap<SourceLocation, Entry> entries;
};

} // namespace heddle
