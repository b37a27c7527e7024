#pragma once
#include <avr/interrupt.h>
#include <avr/sleep.h>

// Sleeps until `ready()`, which is called with interrupts off. The chip runs one more instruction
// after SEI, so no interrupt can slip in between the test and the sleep.
template <typename Condition>
inline void sleepUntil(Condition ready) {
  SMCR = SLEEP_MODE_IDLE | _BV(SE);
  cli();
  while (!ready()) asm volatile("sei\n\tsleep\n\tcli" ::: "memory");
  sei();
}
