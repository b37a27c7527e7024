// Codes, and how a guess is scored against one.
#pragma once
#include <string.h>

#include "rules.h"

struct Code {
  uint8_t peg[MAX_PEGS];  // indices of symbols; unused pegs are 0

  bool operator==(const Code &other) const { return memcmp(peg, other.peg, MAX_PEGS) == 0; }
  bool hasAmongFirst(uint8_t count, uint8_t symbol) const { return memchr(peg, symbol, count); }
};

struct Reply {
  uint8_t exact;
  uint8_t misplaced;

  uint8_t packed() const { return exact << 4 | misplaced; }
};

Reply score(const Code &secret, const Code &guess, uint8_t pegs);

// Makes a code from the top four bits of uniform 32-bit words. Every code that the rules allow is
// equally likely: a symbol that will not do is drawn again, where a remainder would favour low ones.
template <typename Source>
Code drawCode(const Rules &rules, Source nextWord) {
  Code code = {};
  for (uint8_t placed = 0; placed < rules.pegs;) {
    const uint8_t symbol = nextWord() >> 28;
    if (symbol >= rules.symbols || (rules.unique && code.hasAmongFirst(placed, symbol))) continue;
    code.peg[placed++] = symbol;
  }
  return code;
}

// The same on every board, in every release.
Code numberedCode(const Rules &rules, uint32_t number);
