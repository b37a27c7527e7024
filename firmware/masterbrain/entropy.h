// Randomness from three sources, so that any one can fail: noise on the analog pins, the jitter between
// the watchdog's oscillator and the crystal, and the moments at which the player's lines arrive.
#pragma once
#include <stdint.h>

namespace entropy {

void begin();
void noteInput();
uint32_t nextWord();

}  // namespace entropy
