// A good next guess from any position. It looks only at the replies, never at the secret.
#pragma once
#include "game.h"

struct Hint {
  bool found;
  Code guess;
  uint32_t codesFit;  // 0 when counting would take too long
};

// Borrows the game's rounds to work in, and leaves them as they were.
Hint findHint(Game &game);
