// What each line does.
#pragma once
#include "line.h"

namespace commands {

// Greets the player and shows the game.
void begin();

// Answers a complete line, ending with exactly one prompt.
void run(const Line &line);

}  // namespace commands
