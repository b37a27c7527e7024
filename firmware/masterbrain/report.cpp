#include "report.h"

#include <ctype.h>
#include <stdlib.h>

#include "line.h"
#include "uart.h"

namespace {

// Sends text from flash. A '\n' goes out as CRLF.
void put(PGM_P text) {
  while (const char c = pgm_read_byte(text++)) {
    if (c == '\n') uart::write('\r');
    uart::write(c);
  }
}

void putNumber(uint32_t number, uint8_t base = 10) {
  char digits[11];
  for (const char *digit = ultoa(number, digits, base); *digit; digit++) uart::write(*digit);
}

void putCount(uint32_t count, PGM_P noun) {
  putNumber(count);
  put(noun);
  if (count != 1) uart::write('s');
}

void putCode(const Code &code, const Rules &rules) {
  for (uint8_t i = 0; i < rules.pegs; i++) uart::write(rules.symbol(code.peg[i]));
}

void putSymbols(const Rules &rules) {
  for (uint8_t i = 0; i < rules.symbols; i++) uart::write(rules.symbol(i));
}

void putReply(Reply reply) {
  uart::write('0' + reply.exact);
  uart::write('0' + reply.misplaced);
}

void putRound(const Game &game, uint8_t index) {
  put(PSTR("Round "));
  putNumber(index + 1);
  put(PSTR(": "));
  putCode(game.rounds[index].guess, game.rules);
  put(PSTR(" -> "));
  putReply(game.rounds[index].reply);
  put(PSTR("\n"));
}

bool endError(PGM_P text) {
  put(text);
  put(PSTR("\n"));
  return false;
}

}  // namespace

void report::banner() {
  // The empty line parts the banner from whatever a bootloader or a reset left on the wire.
  put(PSTR("\n"
           "Masterbrain 1.0.0, protocol 1\n"
           "Replies are two digits: exact, then misplaced. Send help for more.\n"));
}

void report::help(const Rules &rules) {
  put(PSTR("Find the hidden code: "));
  putCount(rules.pegs, PSTR(" peg"));
  put(PSTR(" of "));
  putSymbols(rules);
  put(PSTR(", repeats allowed.\n"
           "A reply is two digits: how many pegs are exact, then how many more are right but misplaced.\n"
           "  new [LEVEL]  start again\n"
           "  new LEVEL CODE  a friend sets the code\n"
           "  giveup  reveal the code\n"
           "  status  the game so far\n"));
}

void report::status(Text token) {
  put(PSTR("Status"));
  if (!token.empty()) uart::write(' ');
  for (const char c : token) uart::write(c);
  put(PSTR("\n"));
}

void report::gameSoFar(const Game &game) {
  const Rules &rules = game.rules;
  put(PSTR("Game "));
  put(rules.name());
  put(PSTR(": "));
  putNumber(rules.pegs);
  put(PSTR(" pegs of "));
  putSymbols(rules);
  put(PSTR(", "));
  putNumber(rules.rounds);
  put(PSTR(" rounds\n"));
  for (uint8_t i = 0; i < game.played; i++) putRound(game, i);
}

void report::lastRound(const Game &game) {
  putRound(game, game.played - 1);
}

void report::ending(const Game &game) {
  if (game.won()) {
    put(PSTR("Won in "));
    putNumber(game.played);
  } else {
    put(PSTR("Lost"));
  }
  put(PSTR(": the code was "));
  putCode(game.secret, game.rules);
  put(PSTR("\n"));
}

void report::prompt(const Game &game) {
  put(PSTR("Round "));
  putNumber(game.played + 1);
  put(PSTR("?\n"));
}

bool report::overflow() {
  return endError(PSTR("Error overflow: more than 250 bytes came at once, and the rest was dropped"));
}

bool report::tooLong() {
  put(PSTR("Error too-long: a line holds at most "));
  putNumber(Line::LIMIT);
  return endError(PSTR(" characters"));
}

bool report::badSymbol(char typed, const Rules &rules) {
  const uint8_t byte = typed;
  put(PSTR("Error bad-symbol: "));
  if (isgraph(byte)) {
    uart::write(typed);
  } else {
    put(byte < 0x10 ? PSTR("byte 0x0") : PSTR("byte 0x"));
    putNumber(byte, 16);
  }
  put(PSTR(" is not one of "));
  putSymbols(rules);
  return endError(PSTR(""));
}

bool report::badLength(uint8_t pegs, const Rules &rules) {
  put(PSTR("Error bad-length: a code has "));
  putNumber(rules.pegs);
  put(PSTR(" pegs, not "));
  putNumber(pegs);
  return endError(PSTR(""));
}

bool report::badCommand() {
  return endError(PSTR("Error bad-command: that is neither a guess nor a command; send help for the list"));
}

bool report::badArgument(PGM_P command) {
  put(PSTR("Error bad-argument: "));
  put(command);
  return endError(PSTR(" takes nothing after it"));
}

bool report::badLevel() {
  put(PSTR("Error bad-level: the levels are "));
  for (uint8_t level = 0; level < LEVEL_COUNT; level++) {
    if (level > 0) put(PSTR(", "));
    put(Rules::ofLevel(level).name());
  }
  return endError(PSTR(""));
}

bool report::badToken() {
  return endError(PSTR("Error bad-token: a token is printable ASCII with no question mark"));
}
