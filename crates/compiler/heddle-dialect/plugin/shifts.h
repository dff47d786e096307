// On a GPU, a shift by the operand's width or more moves all bits out.
//
// The compiler sees to that for the shifts that reach it. But clang folds one whose operands are
// both constant, as in `(1u << N) - 1`, into an undefined value.
#pragma once

#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"

namespace heddle {
using namespace clang;

/// Says whether it changed the shift.
inline bool limitShift(ASTContext &context, BinaryOperator *shift) {
  QualType type = shift->getType();
  Expr::EvalResult count;
  if (shift->isInstantiationDependent() || !type->isIntegerType() ||
      !shift->getRHS()->EvaluateAsInt(count, context))
    return false;
  unsigned width = context.getIntWidth(type);
  if (count.Val.getInt().ult(width)) return false;
  bool keepsSign = shift->getOpcode() == BO_Shr && type->isSignedIntegerType();
  if (!keepsSign) shift->setOpcode(BO_And);
  llvm::APInt operand(width, keepsSign ? width - 1 : 0);
  shift->setRHS(IntegerLiteral::Create(context, operand, type, shift->getOperatorLoc()));
  return true;
}

inline void limitShifts(ASTContext &context, Stmt *body) {
  SmallVector<Stmt *, 32> rest{body};
  SmallVector<Decl *, 32> locals;
  bool hasChanged = false;
  while (!rest.empty()) {
    Stmt *code = rest.pop_back_val();
    if (!code) continue;
    if (auto *shift = dyn_cast<BinaryOperator>(code); shift && shift->isShiftOp())
      hasChanged |= limitShift(context, shift);
    if (auto *declarations = dyn_cast<DeclStmt>(code))
      llvm::append_range(locals, declarations->decls());
    llvm::append_range(rest, code->children());
  }
  if (!hasChanged) return;
  // clang remembers what it folded a `const` variable to, until it gets a new initializer.
  for (Decl *local : locals)
    if (auto *variable = dyn_cast<VarDecl>(local))
      if (variable->hasInit() && !variable->isUsableInConstantExpressions(context))
        variable->setInit(variable->getInit());
}

/// Covers the host's functions too, for the lambdas in them.
inline void limitShifts(Decl *declaration) {
  if (declaration->isTemplated()) return;
  if (auto *function = dyn_cast<FunctionDecl>(declaration)) {
    if (function->doesThisDeclarationHaveABody())
      limitShifts(function->getASTContext(), function->getBody());
  } else if (auto *scope = dyn_cast<DeclContext>(declaration)) {
    for (Decl *member : scope->decls()) limitShifts(member);
  }
}

} // namespace heddle
