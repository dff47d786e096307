// Records what a compilation's result depends on, in the form that `probes.rs` reads.
#pragma once

#include "clang/Basic/FileSystemStatCache.h"
#include "clang/Lex/Preprocessor.h"

namespace heddle {
using namespace clang;

/// Sees each path that clang looks for, the first time that it does.
class PathProbes : public FileSystemStatCache {
public:
  explicit PathProbes(std::string &report) : report(report) {}

private:
  std::error_code getStat(StringRef path, llvm::vfs::Status &status, bool isFile,
                          std::unique_ptr<llvm::vfs::File> *file,
                          llvm::vfs::FileSystem &system) override {
    std::error_code error = get(path, status, isFile, file, nullptr, system);
    report += isFile ? (error ? 'f' : 'F') : (error ? 'd' : 'D');
    report += path;
    report += '\0';
    return error;
  }

  std::string &report;
};

class ClockProbes : public PPCallbacks {
public:
  explicit ClockProbes(std::string &report) : report(report) {}

private:
  void MacroExpands(const Token &token, const MacroDefinition &macro, SourceRange,
                    const MacroArgs *) override {
    if (!macro.getMacroInfo()->isBuiltinMacro()) return;
    StringRef name = token.getIdentifierInfo()->getName();
    if (name == "__DATE__" || name.starts_with("__TIME")) report += {'T', '\0'};
  }

  std::string &report;
};

} // namespace heddle
