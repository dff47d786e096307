// Gives each declaration of a function its space.
//
// A redeclaration, an override or a specialization shares the space of what it refers to, and may
// add to it. That must be settled before clang compares the two, or it would see an overload.
#pragma once

#include "clang/AST/CXXInheritance.h"
#include "clang/Sema/SemaCUDA.h"
#include "spaces.h"

namespace heddle {

class Declarations {
public:
  Declarations(Sema &sema, Spaces &spaces) : sema(sema), spaces(spaces) {}

  /// Called when clang has read the function's attributes.
  void settle(FunctionDecl *function) {
    if (isa<CXXDeductionGuideDecl>(function)) return;
    // clang's own attributes are there if the program spells them out.
    if (function->hasAttr<CUDAHostAttr>()) spaces.write(function, Host);
    if (function->hasAttr<CUDADeviceAttr>()) spaces.write(function, Device);
    if (isBothForced()) spaces.write(function, Both);
    if (isLambdaCallOperator(function)) {
      if (Space space = spaces.written(function)) spaces.widen(function, space);
      return;
    }

    Functions earlier = redeclared(function);
    if (isSpecialization(function, earlier)) return beginSpecialization(function);
    if (isKernel(function) || llvm::any_of(earlier, isKernel)) return makeKernel(function);
    bool isFirstInScope = earlier.empty();
    if (isFirstInScope && isC(function)) earlier = declaredElsewhere(function);
    if (overloadsOnSpace(function, earlier)) return overload(function, earlier);
    share(function, earlier.empty() ? overridden(function) : earlier);
    // clang does not look in other scopes for a C function that has a space.
    if (isFirstInScope && !earlier.empty() && clangSpace(function) != Host) {
      function->setPreviousDeclaration(earlier[0]->getMostRecentDecl());
      sema.mergeDeclAttributes(function, function->getPreviousDecl());
    }
  }

  /// Called with each token, and so between a specialization's declarator and its body.
  void finishSpecializations() {
    if (pending.empty()) return;
    for (FunctionDecl *function : std::exchange(pending, {})) {
      FunctionTemplateDecl *primary = function->getPrimaryTemplate();
      Space inherited = primary ? spaces.of(primary->getTemplatedDecl()) : Unstated;
      Space space = spaces.written(function) | inherited;
      for (FunctionDecl *other : function->redecls()) space = space | spaces.written(other);
      spaces.widen(function, spaces.orUsual(space));
      if (space != inherited && primary) widened.push_back(function);
    }
  }

private:
  using Functions = SmallVector<FunctionDecl *, 2>;

  /// Within `#pragma clang force_cuda_host_device`, as `<complex>` is.
  bool isBothForced() {
    if (!sema.CUDA().PopForceHostDevice()) return false;
    sema.CUDA().PushForceHostDevice();
    return true;
  }

  static Functions namesakes(const DeclContext *scope, const FunctionDecl *function) {
    Functions found;
    for (NamedDecl *member : scope->getRedeclContext()->lookup(function->getDeclName()))
      if (FunctionDecl *other = member->getUnderlyingDecl()->getAsFunction())
        if (!scope->isRecord() || !isa<UsingShadowDecl>(member)) found.push_back(other);
    return found;
  }

  bool haveOneSignature(FunctionDecl *a, FunctionDecl *b) {
    return a->getNumParams() == b->getNumParams() &&
           !sema.IsOverload(a, b, /*UseMemberUsingDeclRules=*/false, /*ConsiderCudaAttrs=*/false);
  }

  /// Compares the outermost parts of two types, which do not depend on how deep a template is nested.
  static bool lookAlike(const ParmVarDecl *a, const ParmVarDecl *b) {
    auto outline = [](const ParmVarDecl *parameter) {
      QualType type = parameter->getType().getNonReferenceType().getCanonicalType();
      auto *instance = dyn_cast<TemplateSpecializationType>(type.getTypePtr());
      TemplateDecl *name = instance ? instance->getTemplateName().getAsTemplateDecl() : nullptr;
      return std::pair(type->getTypeClass(),
                       isa_and_present<ClassTemplateDecl>(name) ? name->getCanonicalDecl() : nullptr);
    };
    return outline(a) == outline(b);
  }

  Functions redeclared(FunctionDecl *function) {
    Functions all = namesakes(function->getDeclContext(), function), same;
    for (FunctionDecl *other : all)
      if (haveOneSignature(function, other)) same.push_back(other);
    // clang matches the friend of a class template only in each instance, where it is too late.
    bool isDependentFriend =
        function->getFriendObjectKind() && function->getLexicalDeclContext()->isDependentContext();
    if (isDependentFriend && !spaces.written(function) && all.size() == 1 &&
        function->getDescribedFunctionTemplate() && all[0]->getDescribedFunctionTemplate() &&
        llvm::equal(function->parameters(), all[0]->parameters(), lookAlike))
      return all;
    return same;
  }

  static bool isC(const FunctionDecl *function) {
    return function->getLexicalDeclContext()->isExternCContext() && !isa<CXXMethodDecl>(function) &&
           function->getStorageClass() != SC_Static;
  }

  /// A C function is the same in every namespace.
  Functions declaredElsewhere(FunctionDecl *function) {
    Functions found = namesakes(sema.Context.getTranslationUnitDecl(), function);
    auto [first, isNew] = cFunctions.try_emplace(function->getDeclName(), function);
    if (found.empty() && !isNew) found.push_back(first->second);
    llvm::erase_if(found, [&](FunctionDecl *other) {
      return !other->isExternC() || !haveOneSignature(function, other);
    });
    return found;
  }

  void share(FunctionDecl *function, Functions related) {
    Space space = spaces.written(function);
    for (FunctionDecl *other : related) space = space | spaces.of(other);
    related.push_back(function);
    for (FunctionDecl *each : related) spaces.widen(each, spaces.orUsual(space));
  }

  Functions overridden(FunctionDecl *function) {
    Functions found;
    auto *method = dyn_cast<CXXMethodDecl>(function);
    if (!method || isa<CXXConstructorDecl, CXXDestructorDecl>(method) ||
        !method->getParent()->hasDefinition() || !method->getParent()->isPolymorphic())
      return found;
    CXXBasePaths paths;
    auto search = [&](const CXXBaseSpecifier *base, CXXBasePath &) {
      if (const CXXRecordDecl *record = base->getType()->getAsCXXRecordDecl())
        for (FunctionDecl *other : namesakes(record, function))
          if (cast<CXXMethodDecl>(other)->isVirtual() && haveOneSignature(function, other))
            found.push_back(other);
      return false;
    };
    method->getParent()->lookupInBases(search, paths);
    return found;
  }

  /// That of a member of a class template is a redeclaration instead.
  static bool isSpecialization(const FunctionDecl *function, const Functions &earlier) {
    unsigned lists = function->getNumTemplateParameterLists();
    auto isOfInstance = [](FunctionDecl *other) { return other->getMemberSpecializationInfo(); };
    return lists && function->getTemplateParameterList(lists - 1)->empty() &&
           !function->getDescribedFunctionTemplate() && llvm::none_of(earlier, isOfInstance);
  }

  /// Until clang has found the template, all its specializations must have just the template's
  /// space.
  void beginSpecialization(FunctionDecl *function) {
    Functions templates = namesakes(function->getDeclContext(), function);
    llvm::erase_if(templates, [](auto *other) { return !other->getDescribedFunctionTemplate(); });
    if (isKernel(function) || (!templates.empty() && llvm::all_of(templates, isKernel)))
      return makeKernel(function);
    function->dropAttrs<CUDAHostAttr, CUDADeviceAttr>();
    pending.push_back(function);
    llvm::erase_if(widened, [&](FunctionDecl *other) {
      if (other->getDeclName() != function->getDeclName()) return false;
      Space inherited = clangSpace(other->getPrimaryTemplate()->getTemplatedDecl());
      for (FunctionDecl *declaration : other->redecls()) setClangSpace(declaration, inherited);
      pending.push_back(other);
      return true;
    });
  }

  void makeKernel(FunctionDecl *function) {
    if (!isKernel(function)) function->addAttr(CUDAGlobalAttr::CreateImplicit(sema.Context));
  }

  /// nvcc has no such overloads. But the library does, and so may a program that was written for
  /// clang: it gives a function that has a body on one side a twin on the other.
  bool overloadsOnSpace(const FunctionDecl *function, const Functions &earlier) const {
    Space space = spaces.orUsual(spaces.written(function));
    auto hasTwin = [&](const FunctionDecl *other) {
      bool isLibrary = isInSystemHeader(other) && !isInSystemHeader(function);
      bool isComplete = (other->isDefined() || isLibrary) && !function->getFriendObjectKind();
      return other->isImplicit() || (isComplete && !(spaces.of(other) & space));
    };
    return !haveOneSpace(earlier) || llvm::any_of(earlier, hasTwin);
  }

  bool isInSystemHeader(const FunctionDecl *function) const {
    return sema.getSourceManager().isInSystemHeader(function->getLocation());
  }

  bool haveOneSpace(const Functions &functions) const {
    auto spaceOf = [&](const FunctionDecl *function) { return spaces.of(function); };
    return llvm::all_equal(llvm::map_range(functions, spaceOf));
  }

  void overload(FunctionDecl *function, const Functions &earlier) {
    for (FunctionDecl *other : earlier)
      if (!other->isImplicit())
        for (FunctionDecl *declaration : other->redecls())
          setClangSpace(declaration, spaces.of(other));
    Space space = spaces.orUsual(spaces.written(function));
    spaces.write(function, space);
    setClangSpace(function, space == Both ? spaces.side : space);
  }

  Sema &sema;
  Spaces &spaces;
  llvm::DenseMap<DeclarationName, FunctionDecl *> cFunctions;
  Functions pending;
  /// The specializations that have more spaces than their templates.
  Functions widened;
};

} // namespace heddle
