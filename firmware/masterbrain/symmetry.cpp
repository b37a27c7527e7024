#include "symmetry.h"

Symmetry::Symmetry(const Code &guess, const Rules &rules) : pegs_(rules.pegs) {
  uint8_t uses[MAX_SYMBOLS] = {};
  for (uint8_t i = 0; i < pegs_; i++) uses[guess.peg[i]]++;

  uint8_t named = 0, ordered = 0;
  for (int8_t times = pegs_; times >= 0; times--) {
    for (uint8_t symbol = 0; symbol < rules.symbols; symbol++) {
      if (uses[symbol] != times) continue;
      standardSymbol_[symbol] = named;
      symbol_[named++] = symbol;
      for (uint8_t i = 0; i < pegs_; i++) {
        if (guess.peg[i] == symbol) position_[ordered++] = i;
      }
    }
  }
}

Code Symmetry::toStandard(const Code &code) const {
  Code result = {};
  for (uint8_t i = 0; i < pegs_; i++) result.peg[i] = standardSymbol_[code.peg[position_[i]]];
  return result;
}

Code Symmetry::fromStandard(const Code &code) const {
  Code result = {};
  for (uint8_t i = 0; i < pegs_; i++) result.peg[position_[i]] = symbol_[code.peg[i]];
  return result;
}
