// Spellings that nvcc accepts and clang's parser does not.
#pragma once

#include "clang/Sema/Lookup.h"
#include "kernels.h"
#include "lookahead.h"
#include "llvm/Support/SaveAndRestore.h"

namespace heddle {

class Spellings {
public:
  Spellings(Sema &sema, const Kernels &kernels) : sema(sema), kernels(kernels) {}

  void mend(Token &token) {
    if (isLookingAhead) return;
    llvm::SaveAndRestore looking(isLookingAhead, true);
    while (isUnrollPragma(token) && dropUnlessBeforeLoop(token)) {}
    if (token.is(tok::kw_asm) && preprocessor.getLangOpts().CUDAIsDevice) escapeRegisters(token);
    if (token.is(tok::kw_void) && previous == tok::kw_template) markKernelInstance(token);
    if (token.is(tok::kw_using) && sema.CurContext->isDependentContext()) dropIfUndeclared(token);
    if (token.is(tok::comma) && previous != tok::kw_operator) dropIfLastInAngles(token);
    if (token.is(tok::kw_static_assert) && isAtRunTime) foldOffsets(token);
    if (token.is(tok::identifier) && isAtRunTime && previous != tok::coloncolon &&
        isFollowedBy(token, ':') && sema.CurContext->isFunctionOrMethod() &&
        sema.CurContext->isDependentContext())
      deferUndeclaredCall(token);
    joinChevrons(token);
    previous = token.getKind();
  }

private:
  /// Gives a function that makes tokens in the place of `near`.
  auto maker(const Token &near) {
    return [this, where = near.getLocation()](tok::TokenKind kind, StringRef word = "") {
      Token token;
      token.startToken();
      token.setKind(kind);
      token.setLocation(where);
      if (!word.empty()) token.setIdentifierInfo(preprocessor.getIdentifierInfo(word));
      return token;
    };
  }

  static bool isUnrollPragma(const Token &token) {
    if (token.isNot(tok::annot_pragma_loop_hint)) return false;
    const Token &name = static_cast<PragmaLoopHintInfo *>(token.getAnnotationValue())->PragmaName;
    return name.getIdentifierInfo()->getName().ends_with("unroll");
  }

  bool dropUnlessBeforeLoop(Token &pragma) {
    Lookahead ahead(preprocessor, pragma);
    bool isHint = ahead[1].is(tok::annot_pragma_loop_hint) && !isUnrollPragma(ahead[1]);
    if (isHint || ahead[1].isOneOf(tok::kw_for, tok::kw_while, tok::kw_do)) return false;
    ahead.tokens.erase(ahead.tokens.begin());
    return true;
  }

  /// In an `asm` with operands, clang wants `%%laneid` where nvcc also takes `%laneid`.
  void escapeRegisters(Token &keyword) {
    Lookahead ahead(preprocessor, keyword);
    size_t start = 1;
    while (ahead[start].isOneOf(tok::kw_volatile, tok::kw_inline, tok::l_paren)) start++;
    size_t end = start;
    while (ahead[end].is(tok::string_literal)) end++;
    if (!ahead[end].isOneOf(tok::colon, tok::coloncolon)) return;

    bool followsPercent = false;
    for (size_t index = start; index < end; index++) {
      Token &literal = ahead[index];
      std::string text = preprocessor.getSpelling(literal);
      size_t length = text.size();
      // A raw string has its text in parentheses.
      size_t at = text.find(text[0] == 'R' ? '(' : '"') + 1;
      for (size_t rest = length - text.rfind(text[0] == 'R' ? ')' : '"'); at < text.size() - rest;
           at++) {
        if (followsPercent && (llvm::isAlpha(text[at]) || text[at] == '_')) text.insert(at++, "%");
        followsPercent = text[at] == '%' && !followsPercent;
      }
      if (text.size() != length)
        preprocessor.CreateString(text, literal, literal.getLocation(), literal.getLocation());
    }
  }

  /// An explicit instantiation of a kernel need not repeat `__global__`.
  void markKernelInstance(Token &result) {
    Lookahead ahead(preprocessor, result);
    size_t end = 1;
    while (ahead[end].isOneOf(tok::identifier, tok::coloncolon)) end++;
    if (ahead[end - 1].isNot(tok::identifier) ||
        !kernels.isTemplateName(ahead[end - 1].getIdentifierInfo()))
      return;
    auto make = maker(result);
    Token open = make(tok::l_paren), close = make(tok::r_paren);
    ahead.tokens.insert(ahead.tokens.begin() + 1,
                        {make(tok::kw___attribute, "__attribute__"), open, open,
                         make(tok::identifier, "global"), close, close});
  }

  /// nvcc takes `extents<int, >`.
  void dropIfLastInAngles(Token &comma) {
    if (!isFollowedBy(comma, '>')) return;
    Lookahead ahead(preprocessor, comma);
    if (ahead[1].isOneOf(tok::greater, tok::greatergreater)) ahead.tokens.erase(ahead.tokens.begin());
  }

  /// NVRTC has no `offsetof`, so libraries write `&((T *)0)->member`. clang takes that as a constant
  /// only in a choice by `__builtin_constant_p`.
  void foldOffsets(Token &keyword) {
    Lookahead ahead(preprocessor, keyword);
    size_t end = 1;
    bool hasOffset = false;
    for (int depth = 0; ahead[end].isNot(tok::eof); end++) {
      depth += ahead[end].is(tok::l_paren) - ahead[end].is(tok::r_paren);
      if (depth == 0 || (depth == 1 && ahead[end].is(tok::comma) &&
                         tok::isStringLiteral(ahead[end + 1].getKind())))
        break;
      hasOffset |= ahead[end].is(tok::arrow) && ahead[end - 1].is(tok::r_paren) &&
                   ahead[end - 2].isOneOf(tok::numeric_constant, tok::kw_nullptr);
    }
    if (!hasOffset) return;
    auto make = maker(keyword);
    Token yes = make(tok::kw_true, "true");
    ahead.tokens.insert(ahead.tokens.begin() + end, {make(tok::colon), yes});
    ahead.tokens.insert(ahead.tokens.begin() + 2,
                        {make(tok::identifier, "__builtin_constant_p"), make(tok::l_paren), yes,
                         make(tok::r_paren), make(tok::question)});
  }

  /// In a template, nvcc passes over `using ::name;` where there is no such name. Eigen has one.
  void dropIfUndeclared(Token &keyword) {
    Lookahead ahead(preprocessor, keyword);
    if (ahead[1].isNot(tok::coloncolon) || ahead[2].isNot(tok::identifier) ||
        ahead[3].isNot(tok::semi))
      return;
    LookupResult found(sema, ahead[2].getIdentifierInfo(), {}, Sema::LookupAnyName);
    found.suppressDiagnostics();
    if (!sema.LookupQualifiedName(found, sema.Context.getTranslationUnitDecl()))
      ahead.tokens.erase(ahead.tokens.begin(), ahead.tokens.begin() + 3);
  }

  /// In a template, NVRTC looks for `space::name(...)` only when it instantiates the call. CCCL
  /// has such calls of what it leaves out. They get a name that no instance will find.
  void deferUndeclaredCall(Token &first) {
    Lookahead ahead(preprocessor, first);
    if (ahead[1].isNot(tok::coloncolon) || ahead[2].isNot(tok::identifier) ||
        ahead[3].isNot(tok::l_paren))
      return;
    LookupResult outer(sema, ahead[0].getIdentifierInfo(), {}, Sema::LookupNestedNameSpecifierName);
    LookupResult inner(sema, ahead[2].getIdentifierInfo(), {}, Sema::LookupOrdinaryName);
    outer.suppressDiagnostics(), inner.suppressDiagnostics();
    sema.LookupName(outer, sema.getCurScope());
    auto *space = outer.getAsSingle<NamespaceDecl>();
    if (!space || sema.LookupQualifiedName(inner, space)) return;
    std::string name = (space->getName() + "::" + ahead[2].getIdentifierInfo()->getName()).str();
    ahead[2].setIdentifierInfo(preprocessor.getIdentifierInfo(name));
    ahead.tokens.erase(ahead.tokens.begin(), ahead.tokens.begin() + 2);
  }

  /// Editors put spaces within a launch's `<<<` and `>>>`.
  void joinChevrons(Token &token) {
    if (previous == tok::kw_operator) return;
    if (signs(token, '<') && isFollowedBy(token, '<')) join(token, '<');
    if (signs(token, '>') && openAngles && *openAngles < 3 && isFollowedBy(token, '>'))
      join(token, '>');

    if (token.is(tok::lesslessless)) openAngles = 0;
    else if (token.isOneOf(tok::greatergreatergreater, tok::semi)) openAngles.reset();
    else if (openAngles && token.is(tok::less)) ++*openAngles;
    else if (openAngles) *openAngles -= std::min(*openAngles, signs(token, '>'));
  }

  void join(Token &first, char sign) {
    Lookahead ahead(preprocessor, first);
    size_t end = 0;
    unsigned count = 0;
    while (count < 3 && signs(ahead[end], sign)) count += signs(ahead[end++], sign);
    if (count != 3 || (sign == '>' && ahead[end].isNot(tok::l_paren))) return;
    ahead[0].setKind(sign == '<' ? tok::lesslessless : tok::greatergreatergreater);
    ahead.tokens.erase(ahead.tokens.begin() + 1, ahead.tokens.begin() + end);
  }

  /// How many of an unfinished chevron's signs the token holds.
  static unsigned signs(const Token &token, char sign) {
    if (token.is(sign == '<' ? tok::less : tok::greater)) return 1;
    return token.is(sign == '<' ? tok::lessless : tok::greatergreater) ? 2 : 0;
  }

  /// Reads the text, which costs less than to look ahead at each `<`.
  bool isFollowedBy(const Token &token, char sign) const {
    const char *next = preprocessor.getSourceManager().getCharacterData(token.getLocation());
    next += token.getLength();
    while (llvm::isSpace(*next)) next++;
    return *next == sign;
  }

  Sema &sema;
  Preprocessor &preprocessor = sema.PP;
  const Kernels &kernels;
  const bool isAtRunTime = StringRef(preprocessor.getPredefines()).contains("__CUDACC_RTC__");
  tok::TokenKind previous = tok::unknown;
  /// Within a launch's chevrons, the lists of template arguments that may be open.
  std::optional<unsigned> openAngles;
  bool isLookingAhead = false;
};

} // namespace heddle
