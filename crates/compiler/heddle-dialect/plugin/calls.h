// Calls from one side to the other.
//
// nvcc lets a `__host__ __device__` function call a function of one side only, and leaves it to the
// program not to run that call on the other. clang refuses it in any function that it must emit.
// Here such a call goes to a stand-in, which stops the program or the kernel with a message.
#pragma once

#include "clang/Basic/DiagnosticSema.h"
#include "clang/Sema/SemaCUDA.h"
#include "spaces.h"

namespace heddle {

class Calls {
public:
  using Roots = llvm::SmallSetVector<Decl *, 4>;

  Calls(Sema &sema, const Spaces &spaces) : sema(sema), spaces(spaces) {}

  /// Called before code is made for any use of the function.
  void noteUse(const FunctionDecl *function) {
    // The name of a C function can be part of a kernel's, and a label would change how it is spelt.
    if (clangSpace(function) & spaces.side || isKernel(function) || function->isExternC() ||
        function->getBuiltinID() || function->hasAttr<AsmLabelAttr>() || isOnBothSides(function))
      return;
    absent.push_back(function);
    for (FunctionDecl *declaration : function->redecls())
      declaration->addAttr(AsmLabelAttr::CreateImplicit(sema.Context, StandIn));
  }

  /// Whether clang should take the function to be defined elsewhere. While it reads such a body it
  /// holds back its errors about calls, and afterwards it makes no code unasked.
  bool isPutOff(const FunctionDecl *function) const {
    if (function == sema.getCurFunctionDecl(/*AllowLambda=*/true))
      return spaces.written(function) == Both ||
             (function->isConstexpr() &&
              function->getTemplateSpecializationKind() == TSK_ExplicitInstantiationDefinition);
    auto errors = sema.DeviceDeferredDiags.find(function);
    if (errors == sema.DeviceDeferredDiags.end()) return false;
    // A kernel is never omitted. But clang must not try to make code of what it is about to refuse.
    if (isKernel(function)) return !isChecked && hasError(errors->second);
    return omitted.contains(function) || mayOmit(function, errors->second);
  }

  /// Called just before clang reports the errors that it held back, in all that `roots` reach.
  void check(Roots &roots) {
    if (std::exchange(isChecked, true)) return;
    hideAbsentBodies();
    if (spaces.side == Device) reportWhatKernelsReach(roots);
    if (sema.getDiagnostics().hasErrorOccurred()) return roots.clear();
    for (auto &[function, errors] : sema.DeviceDeferredDiags) {
      if (mayOmit(function, errors)) {
        omit(function);
        errors.clear();
      } else if (spaces.side == Device || function->isImplicit() || spaces.of(function) != Host) {
        forgiveCrossings(errors);
      }
    }
  }

private:
  using Errors = std::vector<PartialDiagnosticAt>;

  /// What the compiler defines has no attributes, unless it is for one side only.
  bool isOnBothSides(const FunctionDecl *function) const {
    return sema.CUDA().IdentifyTarget(function) == CUDAFunctionTarget::HostDevice;
  }

  /// clang would follow a call into a body that this side does not have.
  void hideAbsentBodies() {
    for (const FunctionDecl *function : absent) {
      if (!hasStandIn(function)) continue;
      sema.DeviceDeferredDiags.erase(function);
      if (const FunctionDecl *definition = nullptr; function->getBody(definition))
        emptyBody(const_cast<FunctionDecl *>(definition));
    }
  }

  void reportWhatKernelsReach(Roots &roots) {
    for (auto &[function, errors] : sema.DeviceDeferredDiags)
      for (PartialDiagnosticAt &error : errors)
        if (isTolerated(function, error)) error.second.setDiagID(warning);
    Roots all = roots;
    roots.remove_if(
        [](Decl *root) { return isa<FunctionDecl>(root) && !isKernel(cast<FunctionDecl>(root)); });
    sema.emitDeferredDiags();
    roots = std::move(all);
  }

  /// Generic code often calls the host on a path that a kernel never takes, and nvcc only warns.
  bool isTolerated(const FunctionDecl *caller, const PartialDiagnosticAt &error) const {
    const FunctionDecl *callee = isCrossing(error) ? calleeOf(error) : nullptr;
    bool isGeneric = caller->isTemplateInstantiation() || caller->isImplicit();
    return callee && hasStandIn(callee) && isGeneric && spaces.of(caller) != Device;
  }

  /// The device can do without what no kernel reaches, if it knows all kernels. The host can do
  /// without a body for the device that only another declaration gave to the host.
  bool mayOmit(const FunctionDecl *function, const Errors &errors) const {
    auto isStray = [&](auto &error) { return isCrossing(error) && !isTolerated(function, error); };
    if (isKernel(function)) return false;
    if (spaces.side == Device)
      return !sema.getLangOpts().GPURelocatableDeviceCode && llvm::any_of(errors, isStray);
    const FunctionDecl *definition = function->getDefinition();
    return definition && spaces.own(definition) == Device && hasError(errors);
  }

  bool hasError(const Errors &errors) const {
    return llvm::any_of(errors, [&](const PartialDiagnosticAt &error) {
      return ids.isDefaultMappingAsError(error.second.getDiagID());
    });
  }

  /// clang makes no code for a function that is defined elsewhere and cannot be inlined. What still
  /// reaches it, as by a virtual call, fails to link.
  void omit(const FunctionDecl *function) {
    omitted.insert(function);
    for (FunctionDecl *declaration : function->redecls()) {
      declaration->dropAttr<AlwaysInlineAttr>();
      declaration->addAttr(NoInlineAttr::CreateImplicit(sema.Context));
    }
  }

  /// Removes each with the notes that follow it. A built-in function stays an error, since clang
  /// would turn it into an instruction of the other side.
  void forgiveCrossings(Errors &errors) const {
    bool isForgiven = false;
    llvm::erase_if(errors, [&](const PartialDiagnosticAt &error) {
      unsigned id = error.second.getDiagID();
      if (!ids.isNote(id))
        isForgiven = id == warning || (isCrossing(error) && !namesBuiltin(error));
      return isForgiven;
    });
  }

  static bool isCrossing(const PartialDiagnosticAt &error) {
    return error.second.getDiagID() == diag::err_ref_bad_target;
  }

  bool namesBuiltin(const PartialDiagnosticAt &crossing) const {
    const FunctionDecl *callee = calleeOf(crossing);
    return callee && sema.Context.BuiltinInfo.isTSBuiltin(callee->getBuiltinID());
  }

  /// Null if the error is about a variable.
  static const FunctionDecl *calleeOf(const PartialDiagnosticAt &crossing) {
    auto named = crossing.second.getStorage()->DiagArgumentsVal[2];
    return dyn_cast<FunctionDecl>(reinterpret_cast<const NamedDecl *>(named));
  }

  Sema &sema;
  const Spaces &spaces;
  const DiagnosticIDs &ids = *sema.getDiagnostics().getDiagnosticIDs();
  /// It takes the arguments of `err_ref_bad_target`.
  const unsigned warning = sema.getDiagnostics().getCustomDiagID(
      sema.getDiagnostics().getIgnoreAllWarnings() ? DiagnosticsEngine::Ignored
                                                   : DiagnosticsEngine::Warning,
      "a kernel that runs this call of __host__ function %2 will fail");
  /// The functions of the other side that are used.
  std::vector<const FunctionDecl *> absent;
  llvm::DenseSet<CanonicalDeclPtr<const FunctionDecl>> omitted;
  bool isChecked = false;
};

} // namespace heddle
