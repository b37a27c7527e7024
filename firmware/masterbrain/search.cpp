#include "search.h"

// Work is counted, not timed, so that every board gives the same answer. A unit is about 40 cycles.
static const int32_t WORK_LIMIT = 700000;
static const uint8_t WORK_PER_PEG = 3;

FitSearch::FitSearch(const Game &game, uint8_t rounds) : game_(game), rounds_(rounds), workLeft_(WORK_LIMIT) {
  for (uint8_t r = 0; r < rounds; r++) {
    const Round &round = game.rounds[r];
    Owed &owed = owed_[r];
    owed = {};
    owed.exact = round.reply.exact;
    owed.shared = round.reply.exact + round.reply.misplaced;
    for (uint8_t i = 0; i < game.rules.pegs; i++) owed.unmatched[round.guess.peg[i]]++;
  }
}

bool FitSearch::next() {
  const Rules &rules = game_.rules;
  uint8_t symbol = placed_ == rules.pegs ? takeBack() + 1 : 0;
  while (!gaveUp()) {
    if (symbol == rules.symbols) {
      if (placed_ == 0) return false;
      symbol = takeBack() + 1;
    } else if (allows(symbol)) {
      place(symbol);
      if (placed_ == rules.pegs) return true;
      symbol = 0;
    } else {
      symbol++;
    }
  }
  return false;
}

bool FitSearch::allows(uint8_t symbol) {
  const uint8_t pegsAfter = game_.rules.pegs - placed_ - 1;
  uint8_t r = 0;
  for (; r < rounds_; r++) {
    // Overpaying wraps round to a large number, so one comparison catches too many and too few.
    const uint8_t exact = owed_[r].exact - (game_.rounds[r].guess.peg[placed_] == symbol);
    const uint8_t shared = owed_[r].shared - (owed_[r].unmatched[symbol] > 0);
    if (exact > pegsAfter || shared > pegsAfter) break;
  }
  workLeft_ -= WORK_PER_PEG + r;
  return r == rounds_ && !(game_.rules.unique && code_.hasAmongFirst(placed_, symbol));
}

void FitSearch::place(uint8_t symbol) {
  workLeft_ -= 2 * (WORK_PER_PEG + rounds_);  // taking it back too
  for (uint8_t r = 0; r < rounds_; r++) {
    if (game_.rounds[r].guess.peg[placed_] == symbol) owed_[r].exact--;
    if (owed_[r].unmatched[symbol]-- > 0) owed_[r].shared--;
  }
  code_.peg[placed_++] = symbol;
}

uint8_t FitSearch::takeBack() {
  const uint8_t symbol = code_.peg[--placed_];
  for (uint8_t r = 0; r < rounds_; r++) {
    if (game_.rounds[r].guess.peg[placed_] == symbol) owed_[r].exact++;
    if (++owed_[r].unmatched[symbol] > 0) owed_[r].shared++;
  }
  return symbol;
}
