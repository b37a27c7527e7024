// A servo on pin 9. Timer 1 makes its pulses, so they stay steady whatever the sketch is doing.
#pragma once
#include <Arduino.h>

namespace vent {

const uint8_t PIN = 9;
const unsigned PERIOD_US = 20000, TICKS_PER_US = 2;
const unsigned SHUT_US = 544, OPEN_US = 1472;  // 0° and 90°

inline void open(int percent) { OCR1A = map(percent, 0, 100, SHUT_US, OPEN_US) * TICKS_PER_US - 1; }

inline void begin() {
  TCCR1B = 0;
  TCCR1A = _BV(COM1A1) | _BV(WGM11);  // fast PWM, up to ICR1
  TCCR1B = _BV(WGM13) | _BV(WGM12);
  ICR1 = PERIOD_US * TICKS_PER_US - 1;
  open(0);
  TCCR1B |= _BV(CS11);  // the clock divided by 8
  pinMode(PIN, OUTPUT);
}

}  // namespace vent
