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
};

}  // namespace

Rules Rules::ofLevel(uint8_t level) {
  const Level &row = LEVELS[level];
  const uint8_t symbols = strlen_P(row.symbols);
  return {level, pgm_read_byte(&row.pegs), symbols, pgm_read_byte(&row.rounds)};
}

PGM_P Rules::name() const {
  return LEVELS[level].name;
}

char Rules::symbol(uint8_t index) const {
  return pgm_read_byte(&LEVELS[level].symbols[index]);
}
