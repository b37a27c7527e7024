#include "parse.h"

#include <ctype.h>

#include "report.h"

namespace {

const int8_t NO_SYMBOL = -1;

int8_t takePeg(Text &text, const Rules &rules) {
  const char typed = toupper(static_cast<uint8_t>(text.takeChar()));
  for (uint8_t index = 0; index < rules.symbols; index++) {
    if (rules.symbol(index) == typed) return index;
  }
  return NO_SYMBOL;
}

}  // namespace

bool parse::looksLikeWord(Text text, const Rules &rules) {
  if (text.empty() || !isalpha(static_cast<uint8_t>(*text.begin()))) return false;
  uint8_t pegs = 0, strangers = 0;
  for (; !text.empty(); pegs++) strangers += takePeg(text, rules) == NO_SYMBOL;
  return pegs != rules.pegs && 2 * strangers > pegs;
}

bool parse::code(Text text, const Rules &rules, Code &result) {
  result = {};
  uint8_t pegs = 0;
  for (; !text.empty(); pegs++) {
    const char typed = *text.begin();
    const int8_t symbol = takePeg(text, rules);
    if (symbol == NO_SYMBOL) return report::badSymbol(typed, rules);
    if (pegs < rules.pegs) result.peg[pegs] = symbol;
  }
  return pegs == rules.pegs || report::badLength(pegs, rules);
}

bool parse::level(Text &text, Rules &rules) {
  for (uint8_t level = 0; level < LEVEL_COUNT; level++) {
    const Rules candidate = Rules::ofLevel(level);
    if (!text.takeWord(candidate.name())) continue;
    rules = candidate;
    return true;
  }
  return !looksLikeWord(text, rules) || report::badLevel();
}
