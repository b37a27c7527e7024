#include "rules.h"

namespace {

struct Level {
  char name[13];
  uint8_t pegs;
  char symbols[MAX_SYMBOLS + 1];
  uint8_t rounds;
};

const Level LEVELS[LEVEL_COUNT] PROGMEM = {
    {"classic", 4, "012345", 10},
    {"beginner", 4, "RGBY", 8},
    {"intermediate", 5, "RGBY", 10},
    {"advanced", 6, "RGBY", 12},
    {"custom", MAX_PEGS, "0123456789", MAX_ROUNDS},
};

}  // namespace

Rules Rules::ofLevel(uint8_t level) {
  const Level &row = LEVELS[level];
  const uint8_t symbols = strlen_P(row.symbols);
  return {level, pgm_read_byte(&row.pegs), symbols, pgm_read_byte(&row.rounds), false};
}

bool Rules::valid() const {
  if (level >= LEVEL_COUNT) return false;
  const Rules row = ofLevel(level);
  if (!custom()) return pegs == row.pegs && symbols == row.symbols && rounds == row.rounds && !unique;
  return pegs >= MIN_PEGS && pegs <= MAX_PEGS && symbols >= MIN_SYMBOLS && symbols <= MAX_SYMBOLS &&
         rounds >= MIN_ROUNDS && rounds <= MAX_ROUNDS && (!unique || pegs <= symbols);
}

PGM_P Rules::name() const {
  return LEVELS[level].name;
}

char Rules::symbol(uint8_t index) const {
  return pgm_read_byte(&LEVELS[level].symbols[index]);
}
