#include "text.h"

#include <ctype.h>

static bool isSeparator(char c) {
  return c == ' ' || c == '\t' || c == ',' || c == ';' || c == '-';
}

Text::Text(const char *begin, const char *end) : end_(end) {
  while (end_ != begin && isSeparator(end_[-1])) end_--;
  advanceTo(begin);
}

char Text::takeChar() {
  const char c = *begin_;
  advanceTo(begin_ + 1);
  return c;
}

bool Text::takePrefix(PGM_P prefix) {
  const char *rest = afterPrefix(prefix);
  if (rest) advanceTo(rest);
  return rest;
}

bool Text::takeWord(PGM_P word) {
  const char *rest = afterPrefix(word);
  if (!rest || !endsWord(rest)) return false;
  advanceTo(rest);
  return true;
}

bool Text::takeNumber(uint32_t &number) {
  const char *position = begin_;
  for (number = 0; !endsWord(position); position++) {
    const uint8_t digit = *position - '0';
    if (digit > 9 || number > (UINT32_MAX - digit) / 10) return false;
    number = number * 10 + digit;
  }
  if (position == begin_) return false;
  advanceTo(position);
  return true;
}

void Text::advanceTo(const char *position) {
  begin_ = position;
  while (begin_ != end_ && isSeparator(*begin_)) begin_++;
}

const char *Text::afterPrefix(PGM_P prefix) const {
  const char *position = begin_;
  while (const char wanted = pgm_read_byte(prefix++)) {
    if (position == end_ || tolower(static_cast<uint8_t>(*position++)) != wanted) return nullptr;
  }
  return position;
}

bool Text::endsWord(const char *position) const {
  return position == end_ || isSeparator(*position) || *position == '#';
}
