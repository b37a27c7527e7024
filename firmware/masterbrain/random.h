#pragma once
#include <stdint.h>

// 2^32 divided by the golden ratio: adding it again and again visits every 32-bit number.
const uint32_t WEYL_STEP = 0x9e3779b9;

// A bijection in which each bit of the input moves about half of the output.
// Numbered games depend on it, so it must never change.
inline uint32_t scramble(uint32_t value) {
  value = (value ^ (value >> 16)) * 0x85ebca6b;
  value = (value ^ (value >> 13)) * 0xc2b2ae35;
  return value ^ (value >> 16);
}
