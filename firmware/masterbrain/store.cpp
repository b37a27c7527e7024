#include "store.h"

#include "tape.h"

namespace {

const uint8_t SIGNATURE[] = {'M', 'B', 1};  // the last is the version of the format

Tape head(0);       // just past the last good record
uint32_t sequence;  // of the last snapshot; 0 when there is none

// Each of these reads or writes, as the tape does. Reading, they return false for what makes no sense.

bool passCode(Tape &tape, Code &code, const Rules &rules) {
  bool valid = true;
  for (uint8_t i = 0; i < MAX_PEGS; i += 2) {
    uint8_t pair = code.peg[i] << 4 | code.peg[i + 1];
    tape.pass(pair);
    code.peg[i] = pair >> 4;
    code.peg[i + 1] = pair & 0x0f;
    valid &= code.peg[i] < rules.symbols && code.peg[i + 1] < rules.symbols;
  }
  return valid;
}

bool passRound(Tape &tape, Round &round, const Rules &rules) {
  if (!passCode(tape, round.guess, rules)) return false;
  uint8_t reply = round.reply.packed();
  tape.pass(reply);
  round.reply.exact = reply >> 4;
  round.reply.misplaced = reply & 0x0f;
  return round.reply.exact + round.reply.misplaced <= rules.pegs;
}

bool passGame(Tape &tape, Game &game) {
  Rules &rules = game.rules;
  tape.pass(rules.level);
  tape.pass(rules.pegs);
  tape.pass(rules.symbols);
  tape.pass(rules.rounds);
  uint8_t flags = rules.unique | game.solving << 1 | game.ranked << 2 | game.hasSecret << 3;
  tape.pass(flags);
  rules.unique = flags & 1;
  game.solving = flags & 2;
  game.ranked = flags & 4;
  game.hasSecret = flags & 8;
  if (!rules.valid() || (game.solving && rules.custom()) || !passCode(tape, game.secret, rules)) return false;

  tape.pass(game.played);
  if (game.played >= rules.rounds) return false;
  for (uint8_t r = 0; r < game.played; r++) {
    if (!passRound(tape, game.rounds[r], rules)) return false;
  }
  return true;
}

void passStats(Tape &tape, Stats *table) {
  uint8_t levelsPlayed = 0;
  for (uint8_t level = 0; level < LEVEL_COUNT; level++) levelsPlayed |= (table[level].played > 0) << level;
  tape.pass(levelsPlayed);
  for (uint8_t level = 0; level < LEVEL_COUNT; level++) {
    Stats &stats = table[level];
    if (!(levelsPlayed >> level & 1)) {
      stats = {};
      continue;
    }
    tape.pass(stats.played);
    tape.pass(stats.won);
    tape.pass(stats.roundsInWins);
    tape.pass(stats.streak);
    tape.pass(stats.best);
  }
}

bool passSnapshot(Tape &tape, uint32_t &number, State &state) {
  tape.restartChecksum();
  for (const uint8_t expected : SIGNATURE) {
    uint8_t byte = expected;
    tape.pass(byte);
    if (byte != expected) return false;
  }
  tape.pass(number);
  if (!passGame(tape, state.game)) return false;
  passStats(tape, state.stats);
  return tape.passChecksum();
}

// The checksum runs on from the record before, so a round left from an earlier lap never passes.
bool passRoundRecord(Tape &tape, Code &secret, Round &round, uint8_t index, const Rules &rules) {
  if (index == 0 && !passCode(tape, secret, rules)) return false;
  return passRound(tape, round, rules) && tape.passChecksum();
}

void loadRounds(Game &game) {
  while (game.played + 1 < game.rules.rounds) {
    Tape tape = head;
    Code secret = game.secret;
    if (!passRoundRecord(tape, secret, game.rounds[game.played], game.played, game.rules)) return;
    head = tape;
    game.secret = secret;
    game.hasSecret = !game.solving;
    game.played++;
  }
}

}  // namespace

bool store::load(State &state) {
  for (uint16_t position = 0; position < Tape::LENGTH; position++) {
    Tape tape(position);
    uint32_t number = 0;
    if (tape.peek() != SIGNATURE[0] || !passSnapshot(tape, number, state) || number <= sequence) continue;
    sequence = number;
    head = Tape(position);
  }
  if (sequence > 0) {
    passSnapshot(head, sequence, state);
    loadRounds(state.game);
  }
  head.startWriting();
  return sequence > 0;
}

void store::save(State &state) {
  passSnapshot(head, ++sequence, state);
}

void store::saveLastRound(State &state) {
  if (sequence == 0) return save(state);
  Game &game = state.game;
  const uint8_t last = game.played - 1;
  passRoundRecord(head, game.secret, game.rounds[last], last, game.rules);
}
