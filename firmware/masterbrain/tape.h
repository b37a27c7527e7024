// The EEPROM as a loop of tape, read or written in order, with a running CRC-32 of what has passed.
// One routine can describe a record for both directions: each `pass` either fills its argument or stores it.
#pragma once
#include <stdint.h>

class Tape {
 public:
  static const uint16_t LENGTH = 1024;

  explicit Tape(uint16_t position) : position_(position) {}

  uint8_t peek() const;
  void startWriting() { writing_ = true; }
  void restartChecksum() { crc_ = UINT32_MAX; }

  void pass(uint8_t &byte);
  void pass(uint32_t &number);

  // Ends a record. Returns whether its checksum is right; when writing, once the last byte is safe.
  bool passChecksum();

 private:
  void move(uint8_t &byte);

  uint16_t position_;
  uint32_t crc_ = UINT32_MAX;
  bool writing_ = false;
};
