#include "line.h"

static const char DEL = 0x7f;
static const uint8_t UNCOUNTABLE = 255;

bool Line::add(char byte) {
  const bool completesCrLf = afterCr_ && byte == '\n';
  afterCr_ = byte == '\r';
  if (completesCrLf) return false;
  if (byte == '\r' || byte == '\n') return true;
  if (length_ == UNCOUNTABLE) return false;

  if (byte == '\b' || byte == DEL) {
    if (length_ > 0) length_--;
    return false;
  }
  if (length_ < LIMIT) chars_[length_] = byte;
  length_++;
  return false;
}

void Line::markDamaged() {
  damaged_ = true;
  afterCr_ = false;
}

void Line::clear() {
  length_ = 0;
  damaged_ = false;
}
