// A 128 × 64 SSD1306 on I2C. Draw in memory, and then show the whole frame.
#pragma once
#include <Arduino.h>
#include <Wire.h>

namespace oled {

const int WIDTH = 128, HEIGHT = 64;

const uint8_t ADDRESS = 0x3c, COMMANDS = 0x00, PIXELS = 0x40;
const size_t CHUNK_BYTES = BUFFER_LENGTH - 1;  // what Wire can hold after the first byte

// Each byte is a column of eight pixels, with the top one in the lowest bit.
static uint8_t frame[WIDTH * HEIGHT / 8];

inline void send(uint8_t kind, const uint8_t *bytes, size_t count) {
  for (size_t sent = 0; sent < count; sent += CHUNK_BYTES) {
    Wire.beginTransmission(ADDRESS);
    Wire.write(kind);
    Wire.write(bytes + sent, min(count - sent, CHUNK_BYTES));
    Wire.endTransmission();
  }
}

inline void clear() { memset(frame, 0, sizeof frame); }

inline void fill(int left, int top, int width, int height) {
  for (int y = max(top, 0); y < min(top + height, HEIGHT); y++)
    for (int x = max(left, 0); x < min(left + width, WIDTH); x++) bitSet(frame[y / 8 * WIDTH + x], y % 8);
}

inline void show() {
  const uint8_t wholeScreen[] = {0x21, 0, WIDTH - 1, 0x22, 0, HEIGHT / 8 - 1};
  send(COMMANDS, wholeScreen, sizeof wholeScreen);
  send(PIXELS, frame, sizeof frame);
}

inline void begin() {
  const uint8_t settings[] = {
      0x20, 0x00,  // fill row by row
      0xa1, 0xc8,  // the pins are at the top
      0x8d, 0x14,  // charge pump on
  };
  const uint8_t turnOn = 0xaf;
  Wire.begin();
  Wire.setClock(400000);
  send(COMMANDS, settings, sizeof settings);
  show();  // or it would light up with noise
  send(COMMANDS, &turnOn, 1);
}

}  // namespace oled
