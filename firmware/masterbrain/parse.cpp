#include "parse.h"

#include <ctype.h>

#include "errors.h"

namespace {

const int8_t NO_SYMBOL = -1;
const char COLOURS[][7] PROGMEM = {"red", "green", "blue", "yellow"};

int8_t takePeg(Text &text, const Rules &rules) {
  const char typed = toupper(static_cast<uint8_t>(*text.begin()));
  for (uint8_t index = 0; index < rules.symbols; index++) {
    if (rules.symbol(index) != typed) continue;
    for (PGM_P colour : COLOURS) {
      if (isalpha(typed) && text.takePrefix(colour)) return index;
    }
    text.takeChar();
    return index;
  }
  text.takeChar();
  return NO_SYMBOL;
}

bool takeByte(Text &text, uint8_t &result) {
  uint32_t number;
  if (!text.takeNumber(number) || number > UINT8_MAX) return false;
  result = number;
  return true;
}

bool takeCustomRules(Text &text, Rules &rules) {
  if (rules.custom() && (text.empty() || *text.begin() == '#')) return true;
  rules.level = CUSTOM_LEVEL;
  const bool complete = takeByte(text, rules.pegs) && takeByte(text, rules.symbols) && takeByte(text, rules.rounds);
  rules.unique = text.takeWord(PSTR("unique"));
  if (complete && rules.unique && rules.pegs > rules.symbols) return errors::tooFewSymbols();
  return (complete && rules.valid()) || errors::badRules();
}

}  // namespace

bool parse::looksLikeWord(Text text, const Rules &rules) {
  if (text.empty() || !isalpha(static_cast<uint8_t>(*text.begin()))) return false;
  uint8_t pegs = 0, strangers = 0;
  for (; !text.empty(); pegs++) strangers += takePeg(text, rules) == NO_SYMBOL;
  return pegs != rules.pegs && 2 * strangers > pegs;
}

bool parse::looksLikeCode(Text text, const Rules &rules) {
  uint8_t pegs = 0;
  for (; !text.empty(); pegs++) takePeg(text, rules);
  return pegs == rules.pegs;
}

bool parse::code(Text text, const Rules &rules, Code &result) {
  result = {};
  uint8_t pegs = 0;
  for (; !text.empty(); pegs++) {
    const char typed = *text.begin();
    const int8_t symbol = takePeg(text, rules);
    if (symbol == NO_SYMBOL) return errors::badSymbol(typed, rules);
    if (pegs < rules.pegs) result.peg[pegs] = symbol;
  }
  if (pegs != rules.pegs) return errors::badLength(pegs, rules);
  for (uint8_t i = 1; rules.unique && i < pegs; i++) {
    if (result.hasAmongFirst(i, result.peg[i])) return errors::repeatedSymbol(rules.symbol(result.peg[i]));
  }
  return true;
}

bool parse::secret(Text text, const Rules &rules, Code &result) {
  if (*text.begin() != '#') return code(text, rules, result);
  // A dash is a separator everywhere else, but #-5 is not game 5.
  const bool negative = text.end() - text.begin() > 1 && text.begin()[1] == '-';
  text.takeChar();
  uint32_t number;
  if (negative || !text.takeNumber(number) || !text.empty()) return errors::badNumber();
  result = numberedCode(rules, number);
  return true;
}

bool parse::level(Text &text, Rules &rules) {
  for (uint8_t level = 0; level < LEVEL_COUNT; level++) {
    const Rules candidate = Rules::ofLevel(level);
    if (!text.takeWord(candidate.name())) continue;
    if (candidate.custom()) return takeCustomRules(text, rules);
    rules = candidate;
    return true;
  }
  // With no level, what follows can only be a code or a number.
  Text rest = text;
  const bool startsWithLetter = !rest.empty() && isalpha(static_cast<uint8_t>(*rest.begin()));
  while (startsWithLetter && !rest.empty()) {
    if (takePeg(rest, rules) == NO_SYMBOL) return errors::badLevel();
  }
  return true;
}

bool parse::isReply(Text text, Reply &result) {
  uint8_t digits[2];
  for (uint8_t &digit : digits) {
    if (text.empty()) return false;
    digit = text.takeChar() - '0';
    if (digit > 9) return false;
  }
  result = {digits[0], digits[1]};
  return text.empty();
}
