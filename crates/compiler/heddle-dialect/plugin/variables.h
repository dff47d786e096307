// `__device__` and `__shared__` on variables.
#pragma once

#include "clang/Basic/DiagnosticSema.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaCUDA.h"

namespace heddle {
using namespace clang;

class Variables {
public:
  explicit Variables(Sema &sema) : sema(sema), context(sema.Context) {}

  /// Beside `__shared__`, which may yet follow, this means nothing.
  void makeDevice(VarDecl *variable, const AttributeCommonInfo &where) {
    if (variable->hasAttr<CUDASharedAttr>()) return;
    if (variable->hasLocalStorage()) return deviceLocals.push_back(variable);
    variable->dropAttr<CUDADeviceAttr>();
    variable->addAttr(CUDADeviceAttr::Create(context, where.getRange()));
  }

  /// Where the device is the default space. clang gives it the constants by itself.
  void placeByDefault(VarDecl *variable, const AttributeCommonInfo &where) {
    bool isConstant = variable->isConstexpr() || variable->getType().isConstQualified();
    if (variable->isFileVarDecl() && !variable->hasAttr<CUDAConstantAttr>() &&
        (!isConstant || variable->hasExternalStorage()))
      makeDevice(variable, where);
  }

  void makeShared(VarDecl *variable, const AttributeCommonInfo &where) {
    if (variable->hasLocalStorage() && sema.CUDA().CurrentTarget() == CUDAFunctionTarget::Host) {
      sema.Diag(where.getLoc(), diag::err_cuda_host_shared) << unsigned(CUDAFunctionTarget::Host);
      return;
    }
    variable->dropAttr<CUDADeviceAttr>();
    variable->addAttr(CUDASharedAttr::Create(context, where.getRange()));
    leaveUnconstructed(variable);
  }

  /// nvcc runs neither the constructor nor the destructor of a shared object. Nor does clang for an
  /// alias, which is what the variable passes for while it is being declared.
  void leaveUnconstructed(VarDecl *variable) {
    QualType type = context.getBaseElementType(variable->getType());
    if (!variable->hasAttr<CUDASharedAttr>() || variable->hasExternalStorage() ||
        type->isDependentType() || !type->isRecordType() ||
        (variable->isStaticDataMember() && !variable->isOutOfLine() && !variable->isInline()) ||
        !sema.isCompleteType(variable->getLocation(), type))
      return;
    variable->addAttr(NoDestroyAttr::CreateImplicit(context));
    variable->addAttr(AliasAttr::CreateImplicit(context, ""));
    if (variable->isFileVarDecl()) falseAliases.push_back(variable);
  }

  /// Called before code is made for any declaration.
  void dropFalseAliases() {
    for (VarDecl *variable : falseAliases) variable->dropAttr<AliasAttr>();
    falseAliases.clear();
  }

  void checkDeviceLocals() {
    for (VarDecl *variable : deviceLocals)
      if (!variable->hasAttr<CUDASharedAttr>())
        sema.Diag(variable->getLocation(), diag::err_cuda_nonstatic_constdev);
  }

private:
  Sema &sema;
  ASTContext &context;
  std::vector<VarDecl *> falseAliases;
  std::vector<VarDecl *> deviceLocals;
};

} // namespace heddle
