#include "code.h"

#include "random.h"

Reply score(const Code &secret, const Code &guess, uint8_t pegs) {
  // Each peg of the secret can match only once, which is what repeated symbols trip up.
  uint8_t unmatched[MAX_SYMBOLS] = {};
  for (uint8_t i = 0; i < pegs; i++) unmatched[secret.peg[i]]++;

  uint8_t exact = 0, shared = 0;
  for (uint8_t i = 0; i < pegs; i++) {
    const uint8_t symbol = guess.peg[i];
    if (symbol == secret.peg[i]) exact++;
    if (unmatched[symbol] == 0) continue;
    unmatched[symbol]--;
    shared++;
  }
  return {exact, static_cast<uint8_t>(shared - exact)};
}

Code numberedCode(const Rules &rules, uint32_t number) {
  uint32_t state = scramble(number);
  return drawCode(rules, [&state] { return scramble(state += WEYL_STEP); });
}
