// A renaming of the symbols and a reordering of the pegs that puts a guess into its standard form:
// the commonest symbol first, and called 0. For example 3533 becomes 0001. Replies are unchanged by it.
#pragma once
#include "code.h"

class Symmetry {
 public:
  Symmetry(const Code &guess, const Rules &rules);

  Code toStandard(const Code &code) const;
  Code fromStandard(const Code &code) const;

 private:
  uint8_t pegs_;
  uint8_t position_[MAX_PEGS];   // by standard position
  uint8_t symbol_[MAX_SYMBOLS];  // by standard symbol
  uint8_t standardSymbol_[MAX_SYMBOLS];
};
