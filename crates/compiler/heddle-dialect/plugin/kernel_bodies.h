// Lets a kernel's body name host functions in the device pass, as in `decltype(std::declval<T>())`.
//
// clang hides them from a kernel, but not from a `__host__ __device__` function. So a kernel passes
// for one while its body is read. A call that remains is still an error.
#pragma once

#include "spaces.h"

namespace heddle {

class KernelBodies {
public:
  KernelBodies(Sema &sema, Spaces &spaces) : sema(sema), spaces(spaces) {}

  /// Follows the parser into and out of the body that it is in.
  void followParser() {
    if (parsed && !parsed->Encloses(sema.CurContext)) leave(std::exchange(parsed, nullptr));
    if (!parsed && enter(dyn_cast<FunctionDecl>(sema.CurContext)))
      parsed = cast<FunctionDecl>(sema.CurContext);
  }

  /// Does nothing but for a kernel.
  bool enter(FunctionDecl *function) {
    if (spaces.side != Device || !function || !isKernel(function)) return false;
    disguised[function] = function->getAttr<CUDAGlobalAttr>();
    function->dropAttr<CUDAGlobalAttr>();
    spaces.write(function, Device);
    setClangSpace(function, Both);
    return true;
  }

  void leave(Decl *declaration) {
    auto entry = disguised.find(declaration);
    if (entry == disguised.end()) return;
    setClangSpace(cast<FunctionDecl>(declaration), Unstated);
    declaration->addAttr(entry->second);
    disguised.erase(entry);
  }

private:
  Sema &sema;
  Spaces &spaces;
  FunctionDecl *parsed = nullptr;
  llvm::DenseMap<Decl *, Attr *> disguised;
};

} // namespace heddle
