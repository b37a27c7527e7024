// A 16 × 2 LCD behind an I2C backpack, whose eight outputs are RS, RW, E, the backlight and four data lines.
#pragma once
#include <Arduino.h>
#include <Wire.h>

namespace lcd {

const uint8_t COLUMNS = 16;
const char DEGREE = '\xdf';

const uint8_t ADDRESS = 0x27;
const uint8_t COMMAND = 0x00, CHARACTER = 0x01, ENABLE = 0x04, BACKLIGHT = 0x08;

inline void sendNibble(uint8_t nibble, uint8_t kind) {
  const uint8_t lines = nibble << 4 | BACKLIGHT | kind;
  Wire.beginTransmission(ADDRESS);
  Wire.write(lines);
  Wire.write(lines | ENABLE);
  Wire.write(lines);
  Wire.endTransmission();
}

inline void send(uint8_t value, uint8_t kind) {
  sendNibble(value >> 4, kind);
  sendNibble(value & 0x0f, kind);
}

inline void begin() {
  Wire.begin();
  delay(50);
  // The HD44780's way into 4-bit mode, from whatever mode it is in.
  const uint8_t wakeUp[] = {3, 3, 3, 2};
  for (const uint8_t nibble : wakeUp) {
    sendNibble(nibble, COMMAND);
    delay(5);
  }
  send(0x28, COMMAND);  // two rows
  send(0x0c, COMMAND);  // on, with no cursor
  send(0x06, COMMAND);  // left to right
  send(0x01, COMMAND);  // clear
  delay(2);
}

inline void showRow(uint8_t row, const char *text) {
  send(0x80 | row * 0x40, COMMAND);
  for (uint8_t column = 0; column < COLUMNS; column++) send(*text ? *text++ : ' ', CHARACTER);
}

}  // namespace lcd
