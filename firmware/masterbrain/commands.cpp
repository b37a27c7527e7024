#include "commands.h"

#include <ctype.h>

#include "parse.h"
#include "report.h"

namespace {

Game game;

void endGame() {
  report::ending(game);
  game.start(game.rules);
  report::gameSoFar(game);
}

void guess(Text text) {
  Code code;
  if (parse::looksLikeWord(text, game.rules)) {
    report::badCommand();
  } else if (parse::code(text, game.rules, code)) {
    game.ensureSecret();
    game.play(code);
    report::lastRound(game);
    if (game.over()) endGame();
  }
}

void newGame(Text arguments) {
  Rules rules = game.rules;
  Code secret;
  if (!parse::level(arguments, rules)) return;
  if (arguments.empty()) {
    game.start(rules);
  } else if (parse::code(arguments, rules, secret)) {
    game.start(rules, secret);
  } else {
    return;
  }
  report::gameSoFar(game);
}

void giveUp(Text) {
  game.ensureSecret();
  endGame();
}

void status(Text token) {
  for (const char c : token) {
    // Echoed, a question mark would make the line look like a prompt.
    if (isprint(static_cast<uint8_t>(c)) && c != '?') continue;
    report::badToken();
    return;
  }
  report::status(token);
  report::gameSoFar(game);
}

void help(Text) {
  report::help(game.rules);
}

using Handler = void (*)(Text arguments);

struct Command {
  char name[7];
  bool takesArguments;
  Handler handler;
};

const Command COMMANDS[] PROGMEM = {
    {"new", true, newGame},
    {"giveup", false, giveUp},
    {"status", true, status},
    {"help", false, help},
};

void dispatch(Text text) {
  for (const Command &command : COMMANDS) {
    if (!text.takeWord(command.name)) continue;
    if (text.empty() || pgm_read_byte(&command.takesArguments)) {
      reinterpret_cast<Handler>(pgm_read_word(&command.handler))(text);
    } else {
      report::badArgument(command.name);
    }
    return;
  }
  if (!text.empty()) guess(text);
}

}  // namespace

void commands::begin() {
  game.start(Rules::ofLevel(0));
  report::banner();
  report::gameSoFar(game);
  report::prompt(game);
}

void commands::run(const Line &line) {
  if (line.damaged()) {
    report::overflow();
  } else if (line.tooLong()) {
    report::tooLong();
  } else {
    dispatch(line.text());
  }
  report::prompt(game);
}
