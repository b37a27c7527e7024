// The game in progress.
#pragma once
#include "code.h"

struct Round {
  Code guess;
  Reply reply;
};

struct Game {
  Rules rules;
  // A random secret is drawn only when first needed, so that the player's timing is mixed into it.
  bool hasSecret;
  Code secret;
  uint8_t played;
  Round rounds[MAX_ROUNDS];

  void start(Rules newRules);
  void start(Rules newRules, const Code &chosenSecret);
  void ensureSecret();
  void play(const Code &guess);

  bool won() const { return played > 0 && rounds[played - 1].reply.exact == rules.pegs; }
  bool over() const { return won() || played == rules.rounds; }
};
