// The levels of the game.
#pragma once
#include <avr/pgmspace.h>
#include <stdint.h>

const uint8_t MAX_PEGS = 8;
const uint8_t MAX_SYMBOLS = 10;
const uint8_t MAX_ROUNDS = 20;

const uint8_t LEVEL_COUNT = 1;

struct Rules {
  uint8_t level;  // a row of the table of levels
  uint8_t pegs;
  uint8_t symbols;
  uint8_t rounds;

  static Rules ofLevel(uint8_t level);
  PGM_P name() const;
  char symbol(uint8_t index) const;
};
