// A greenhouse thermostat: a vent opens as the air gets warmer than the knob asks for.
// Turn the knob or change the sensor's temperature, and watch the plotter.
#include "lcd.h"
#include "vent.h"

const uint8_t SENSOR = A0, KNOB = A1;

const float COLDEST_TARGET_C = 10, WARMEST_TARGET_C = 30;
const float FULLY_OPEN_ABOVE_C = 5;
const unsigned long STEP_MS = 100;
const int MOST_PERCENT_A_STEP = 2;

int openPercent = 0;

// The module is a 10 kΩ thermistor under a 10 kΩ resistor. This is the thermistor's beta equation.
float readAirC() {
  const float BETA = 3950, ZERO_C_IN_K = 273.15;
  const float reading = analogRead(SENSOR) + 0.5;
  return 1 / (log(reading / (1024 - reading)) / BETA + 1 / (ZERO_C_IN_K + 25)) - ZERO_C_IN_K;
}

float readTargetC() {
  const float exactC = COLDEST_TARGET_C + (WARMEST_TARGET_C - COLDEST_TARGET_C) * analogRead(KNOB) / 1023;
  return round(exactC * 2) / 2.0;
}

void show(float airC, float targetC) {
  char number[8], row[lcd::COLUMNS + 1];
  snprintf(row, sizeof row, "Air%5s%cC  Vent", dtostrf(airC, 1, 1, number), lcd::DEGREE);
  lcd::showRow(0, row);
  snprintf(row, sizeof row, "Set%5s%cC%5d%%", dtostrf(targetC, 1, 1, number), lcd::DEGREE, openPercent);
  lcd::showRow(1, row);
}

void plot(float airC, float targetC) {
  Serial.print("air:");
  Serial.print(airC, 1);
  Serial.print(",set:");
  Serial.print(targetC, 1);
  Serial.print(",vent:");
  Serial.println(openPercent);
}

void setup() {
  Serial.begin(115200);
  vent::begin();
  lcd::begin();
}

void loop() {
  static unsigned long lastStepMs = 0;
  if (millis() - lastStepMs < STEP_MS) return;
  lastStepMs = millis();

  const float airC = readAirC(), targetC = readTargetC();
  const int wantedPercent = constrain(round((airC - targetC) * 100 / FULLY_OPEN_ABOVE_C), 0, 100);
  openPercent += constrain(wantedPercent - openPercent, -MOST_PERCENT_A_STEP, MOST_PERCENT_A_STEP);
  vent::open(openPercent);
  show(airC, targetC);
  plot(airC, targetC);
}
