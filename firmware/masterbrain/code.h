// Codes, and how a guess is scored against one.
#pragma once
#include "rules.h"

struct Code {
  uint8_t peg[MAX_PEGS];  // indices of symbols; unused pegs are 0
};

struct Reply {
  uint8_t exact;
  uint8_t misplaced;
};

Reply score(const Code &secret, const Code &guess, uint8_t pegs);

// Makes a code from uniform 32-bit words, with every code that the rules allow equally likely.
Code drawCode(const Rules &rules, uint32_t (*nextWord)());
