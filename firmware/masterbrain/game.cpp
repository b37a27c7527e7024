#include "game.h"

#include "entropy.h"

void Game::start(Rules newRules) {
  rules = newRules;
  hasSecret = false;
  played = 0;
}

void Game::start(Rules newRules, const Code &chosenSecret) {
  start(newRules);
  hasSecret = true;
  secret = chosenSecret;
}

void Game::ensureSecret() {
  if (hasSecret) return;
  secret = drawCode(rules, entropy::nextWord);
  hasSecret = true;
}

void Game::play(const Code &guess) {
  rounds[played++] = {guess, score(secret, guess, rules.pegs)};
}
