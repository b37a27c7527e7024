// Every line that the board sends. docs/protocol.md specifies them.
#pragma once
#include "game.h"
#include "text.h"

namespace report {

void banner();
void help(const Rules &rules);
void status(Text token);
void gameSoFar(const Game &game);
void lastRound(const Game &game);
void ending(const Game &game);
void prompt(const Game &game);

// Errors return false, so that a check can end with `return report::badLevel();`.
bool overflow();
bool tooLong();
bool badSymbol(char typed, const Rules &rules);
bool badLength(uint8_t pegs, const Rules &rules);
bool badCommand();
bool badArgument(PGM_P command);
bool badLevel();
bool badToken();

}  // namespace report
