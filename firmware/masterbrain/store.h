// Keeps the state in EEPROM, as a log that goes round and round. docs/saved-games.md has the format.
// A record is only ever written after the last good one, so a power cut leaves the state before or after.
#pragma once
#include "game.h"

namespace store {

// False if the EEPROM holds no saved game, and `state` is then undefined.
bool load(State &state);

void save(State &state);

// Cheaper than save(), when the only change since is one more round.
void saveLastRound(State &state);

}  // namespace store
