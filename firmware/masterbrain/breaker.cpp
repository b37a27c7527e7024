#include "breaker.h"

#include "search.h"
#include "strategy_tables.h"

namespace {

uint8_t depthOf(const StrategyNode *node) {
  return pgm_read_byte(&node->depth);
}

const StrategyNode *findChild(const StrategyNode *parent, Reply reply) {
  const uint8_t depth = depthOf(parent) + 1;
  for (const StrategyNode *node = parent + 1; depthOf(node) >= depth; node++) {
    if (depthOf(node) == depth && pgm_read_byte(&node->reply) == reply.packed()) return node;
  }
  return nullptr;
}

Code guessAt(const StrategyNode *node, const Rules &rules) {
  Code code = {};
  uint16_t number = pgm_read_word(&node->guess);
  for (uint8_t i = rules.pegs; i-- > 0; number /= rules.symbols) code.peg[i] = number % rules.symbols;
  return code;
}

}  // namespace

Code breaker::guessAfter(const Game &game, uint8_t rounds) {
  const StrategyNode *node = STRATEGY_TREES[game.rules.level];
  for (uint8_t r = 0; node && r < rounds; r++) node = findChild(node, game.rounds[r].reply);
  if (node) return guessAt(node, game.rules);

  // The tree stops where the lowest code that fits is as good as any guess.
  FitSearch search(game, rounds);
  search.next();
  return search.code();
}

bool breaker::wasFollowed(const Game &game) {
  for (uint8_t r = 0; r < game.played; r++) {
    if (!(game.rounds[r].guess == guessAfter(game, r))) return false;
  }
  return true;
}

bool breaker::anyCodeFits(const Game &game) {
  return FitSearch(game, game.played).next();
}
