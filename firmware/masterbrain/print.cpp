#include "print.h"

#include <stdlib.h>

#include "uart.h"

PGM_P print(PGM_P format) {
  for (char c; (c = pgm_read_byte(format++)) != '\0' && c != '%';) {
    if (c == '\n') uart::write('\r');
    uart::write(c);
  }
  return format;
}

void Field::send() const {
  char digits[11];
  switch (kind_) {
    case CHARACTER:
      uart::write(number_);
      break;
    case NUMBER:
      for (const char *digit = ultoa(number_, digits, 10); *digit; digit++) uart::write(*digit);
      break;
    case TEXT:
      print(text_);
      break;
    case REPLY:
      uart::write('0' + (number_ >> 4));
      uart::write('0' + (number_ & 0x0f));
      break;
    case CODE:
      for (uint8_t i = 0; i < pegs_.rules->pegs; i++) uart::write(pegs_.rules->symbol(pegs_.code->peg[i]));
      break;
    case SYMBOLS:
      for (uint8_t i = 0; i < pegs_.rules->symbols; i++) uart::write(pegs_.rules->symbol(i));
      break;
  }
}
