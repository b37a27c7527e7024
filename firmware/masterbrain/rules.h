// The levels of the game.
#pragma once
#include <avr/pgmspace.h>
#include <stdint.h>

const uint8_t MIN_PEGS = 2, MAX_PEGS = 8;
const uint8_t MIN_SYMBOLS = 2, MAX_SYMBOLS = 10;
const uint8_t MIN_ROUNDS = 1, MAX_ROUNDS = 20;

// Saved games hold these numbers: see docs/saved-games.md before changing them.
const uint8_t CUSTOM_LEVEL = 4;  // the named levels come before it
const uint8_t LEVEL_COUNT = 5;

struct Rules {
  uint8_t level;  // a row of the table of levels
  uint8_t pegs;
  uint8_t symbols;
  uint8_t rounds;
  bool unique;  // no symbol repeats, in the code or in a guess

  static Rules ofLevel(uint8_t level);
  bool custom() const { return level == CUSTOM_LEVEL; }
  bool valid() const;
  PGM_P name() const;
  char symbol(uint8_t index) const;
};
