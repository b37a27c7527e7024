// Gathers bytes into a line, whichever way lines end.
#pragma once
#include <stdint.h>

#include "text.h"

class Line {
 public:
  static const uint8_t LIMIT = 64;

  // Returns true when the byte completes the line.
  bool add(char byte);
  void markDamaged();
  void clear();

  bool damaged() const { return damaged_; }
  bool tooLong() const { return length_ > LIMIT; }
  Text text() const { return Text(chars_, chars_ + length_); }  // only when not tooLong()

 private:
  char chars_[LIMIT];
  uint8_t length_ = 0;  // counts on past LIMIT, so that backspaces can bring a line back under it
  bool afterCr_ = false;
  bool damaged_ = false;
};
