// The unread rest of a line. Separators (spaces, tabs, commas, semicolons and dashes) are trimmed from
// both ends and skipped after everything taken. Letter case never matters.
#pragma once
#include <avr/pgmspace.h>
#include <stdint.h>

class Text {
 public:
  Text(const char *begin, const char *end);

  bool empty() const { return begin_ == end_; }
  const char *begin() const { return begin_; }
  const char *end() const { return end_; }

  char takeChar();
  // Each of these takes nothing when it returns false.
  bool takePrefix(PGM_P prefix);
  bool takeWord(PGM_P word);
  bool takeNumber(uint32_t &number);

 private:
  void advanceTo(const char *position);
  const char *afterPrefix(PGM_P prefix) const;
  bool endsWord(const char *position) const;

  const char *begin_;
  const char *end_;
};
