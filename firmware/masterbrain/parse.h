// Reads what the player typed. A function that returns false has reported why.
#pragma once
#include "code.h"
#include "text.h"

namespace parse {

// Whether the text is more likely a mistyped command than a mistyped code.
bool looksLikeWord(Text text, const Rules &rules);

bool code(Text text, const Rules &rules, Code &result);

// Takes the name of a level if there is one, and otherwise leaves `rules` as they are.
bool level(Text &text, Rules &rules);

}  // namespace parse
