// The board as codebreaker, at the named levels. Its strategy comes from firmware/strategy.
#pragma once
#include "game.h"

namespace breaker {

// The guess to make after the first `rounds` rounds, all of which must have been its own.
Code guessAfter(const Game &game, uint8_t rounds);

// Whether every guess so far is the one that it would have made.
bool wasFollowed(const Game &game);

bool anyCodeFits(const Game &game);

}  // namespace breaker
