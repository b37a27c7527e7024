// Reads what the player typed. A function that returns false has reported why.
#pragma once
#include "code.h"
#include "text.h"

namespace parse {

// Whether the text is more likely a mistyped command than a mistyped code.
bool looksLikeWord(Text text, const Rules &rules);

// Whether the text has as many pegs as a code, right or wrong.
bool looksLikeCode(Text text, const Rules &rules);

bool code(Text text, const Rules &rules, Code &result);

// A code, or the number of a game as #N.
bool secret(Text text, const Rules &rules, Code &result);

// Takes the name of a level if there is one, with a custom level's rules. Otherwise leaves `rules` alone.
bool level(Text &text, Rules &rules);

// Whether the text is two digits. Reports nothing.
bool isReply(Text text, Reply &result);

}  // namespace parse
