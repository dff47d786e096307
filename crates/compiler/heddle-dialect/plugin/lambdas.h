// Extended lambdas: those that host code writes for the device.
#pragma once

#include "spaces.h"

namespace heddle {

class Lambdas {
public:
  Lambdas(Sema &sema, const Spaces &spaces) : context(sema.Context), spaces(spaces) {}

  /// Called when clang has given a closure type the number that is part of its name.
  void numbered(CXXRecordDecl *closure) {
    const CXXMethodDecl *call = closure->getLambdaCallOperator();
    if (call && isExtended(call)) {
      renumber(closure);
      describe(closure, call);
    } else if (numbers.contains(closure)) {
      renumber(closure);
    }
  }

private:
  /// Far above the numbers that clang gives to the other lambdas of a function.
  static constexpr unsigned FirstNumber = 10000;

  bool isExtended(const CXXMethodDecl *call) const {
    const FunctionDecl *outer = Spaces::enclosing(call);
    return spaces.written(call) & Device && outer && spaces.of(outer) & Host;
  }

  /// A kernel's name must be the same in both passes, and only extended lambdas are sure to be seen
  /// by both. So they, and the lambdas around them, are counted apart from all others.
  void renumber(CXXRecordDecl *closure) {
    CXXRecordDecl::LambdaNumbering numbering = closure->getLambdaNumbering();
    const FunctionDecl *outer = Spaces::enclosing(closure);
    auto [entry, isNew] = numbers.try_emplace(closure);
    if (isNew) entry->second = FirstNumber + counts[outer]++;
    numbering.ManglingNumber = entry->second;
    closure->setLambdaNumbering(numbering);
    if (outer && isLambdaCallOperator(outer))
      renumber(const_cast<CXXRecordDecl *>(cast<CXXMethodDecl>(outer)->getParent()));
  }

  /// Adds the members that the traits in `heddle/dialect.h` look for.
  void describe(CXXRecordDecl *closure, const CXXMethodDecl *call) {
    if (spaces.written(call) == Both) return mark(closure, "__heddle_host_device_lambda");
    mark(closure, "__heddle_device_lambda");
    QualType result = call->getDeclaredReturnType();
    if (!result->getContainedAutoType() && !namesParameter(result))
      mark(closure, "__heddle_typed_device_lambda");
  }

  static bool namesParameter(QualType type) {
    auto *computed = type->getAs<DecltypeType>();
    return computed && namesParameter(computed->getUnderlyingExpr());
  }

  static bool namesParameter(const Stmt *code) {
    if (auto *name = dyn_cast_or_null<DeclRefExpr>(code)) return isa<ParmVarDecl>(name->getDecl());
    return code && llvm::any_of(code->children(), [](auto *part) { return namesParameter(part); });
  }

  void mark(CXXRecordDecl *closure, StringRef name) {
    TypeSourceInfo *self = context.getTrivialTypeSourceInfo(context.getCanonicalTagType(closure));
    SourceLocation at = closure->getLocation();
    auto *member = TypedefDecl::Create(context, closure, at, at, &context.Idents.get(name), self);
    member->setAccess(AS_public);
    member->setImplicit();
    closure->addDecl(member);
  }

  ASTContext &context;
  const Spaces &spaces;
  llvm::DenseMap<const CXXRecordDecl *, unsigned> numbers;
  llvm::DenseMap<const FunctionDecl *, unsigned> counts;
};

} // namespace heddle
