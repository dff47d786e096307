// Edits the tokens on their way from the preprocessor to the parser.
#pragma once

#include "clang/Lex/Preprocessor.h"

namespace heddle {
using namespace clang;

/// The token that the parser is about to get, and as many after it as are asked for. What `tokens`
/// holds in the end takes their place.
class Lookahead {
public:
  Lookahead(Preprocessor &preprocessor, Token &current)
      : tokens{current}, preprocessor(preprocessor), current(current),
        isCached(preprocessor.isBacktrackEnabled() && preprocessor.IsPreviousCachedToken(current)) {
  }

  Lookahead(const Lookahead &) = delete;

  ~Lookahead() {
    current = tokens.front();
    if (isCached) preprocessor.ReplacePreviousCachedToken(current);
    size_t count = tokens.size() - 1;
    if (!count) return;
    auto rest = std::make_unique<Token[]>(count);
    std::copy_n(tokens.begin() + 1, count, rest.get());
    preprocessor.EnterTokenStream(std::move(rest), count, /*DisableMacroExpansion=*/true,
                                  /*IsReinject=*/false);
  }

  /// Past the end of the file, this is its end.
  Token &operator[](size_t index) {
    while (tokens.size() <= index && tokens.back().isNot(tok::eof)) {
      preprocessor.Lex(tokens.emplace_back());
      if (isCached) preprocessor.ReplacePreviousCachedToken({});
    }
    return tokens[std::min(index, tokens.size() - 1)];
  }

  SmallVector<Token, 8> tokens;

private:
  Preprocessor &preprocessor;
  Token &current;
  /// A parser that may have to backtrack keeps a copy of each token.
  const bool isCached;
};

} // namespace heddle
