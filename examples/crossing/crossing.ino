// A pelican crossing. Press the button to stop the cars, or send a number to set the seconds for walking.
const uint8_t BUTTON = 2, BUZZER = 3, CALL_LAMP = 5;
const uint8_t PEOPLE_GREEN = 6, PEOPLE_RED = 7;
const uint8_t CARS_RED = 10, CARS_AMBER = 11, CARS_GREEN = 12;

const int LONGEST_WALK_S = 60;

enum Phase { DRIVE, SLOW, WALK, CLEAR, PHASE_COUNT };
const char *const ANNOUNCEMENTS[PHASE_COUNT] = {"Cars go", "Cars stop", "Walk", "Finish crossing"};
// Cars go on for longer if nobody is waiting.
unsigned long lengthsMs[PHASE_COUNT] = {1000, 1500, 4000, 2400};

Phase phase;
unsigned long phaseStartMs;
bool isCalled = false;

void enter(Phase next) {
  phase = next;
  phaseStartMs = millis();
  if (phase == WALK) isCalled = false;
  Serial.println(ANNOUNCEMENTS[phase]);
}

void showLights(unsigned long elapsedMs) {
  const bool flashes = phase == CLEAR && elapsedMs % 600 < 300;
  digitalWrite(CARS_GREEN, phase == DRIVE);
  digitalWrite(CARS_AMBER, phase == SLOW || flashes);
  digitalWrite(CARS_RED, phase == WALK);
  digitalWrite(PEOPLE_GREEN, phase == WALK || flashes);
  digitalWrite(PEOPLE_RED, phase == DRIVE || phase == SLOW);

  const int glow = abs(int(millis() / 4 % 400) - 200);  // fades down and up, until somebody presses
  analogWrite(CALL_LAMP, isCalled ? 255 : phase == DRIVE ? glow : 0);
}

void beep(bool shouldSound) {
  static bool isSounding = false;
  if (shouldSound == isSounding) return;
  isSounding = shouldSound;
  if (isSounding) tone(BUZZER, 1000);
  else noTone(BUZZER);
}

void setWalk(const char *line) {
  char *end;
  const long seconds = strtol(line, &end, 10);
  if (*end != '\0' || seconds < 1 || seconds > LONGEST_WALK_S) {
    Serial.print("Send a number from 1 to ");
    Serial.println(LONGEST_WALK_S);
    return;
  }
  lengthsMs[WALK] = seconds * 1000;
  Serial.print("Seconds for walking: ");
  Serial.println(seconds);
}

// Takes only what has come, so the lights never wait for the rest of a line.
void readSerial() {
  static char line[16];
  static uint8_t length = 0;
  while (Serial.available()) {
    const char received = Serial.read();
    if (received != '\n' && received != '\r') {
      if (length < sizeof line - 1) line[length++] = received;
    } else if (length > 0) {
      line[length] = '\0';
      length = 0;
      setWalk(line);
    }
  }
}

void setup() {
  const uint8_t outputs[] = {CALL_LAMP, PEOPLE_GREEN, PEOPLE_RED, CARS_RED, CARS_AMBER, CARS_GREEN, BUZZER};
  for (const uint8_t pin : outputs) pinMode(pin, OUTPUT);
  pinMode(BUTTON, INPUT_PULLUP);
  Serial.begin(115200);
  Serial.println("Press the button to cross.");
  Serial.println("Send a number to set the seconds for walking.");
  enter(DRIVE);
}

void loop() {
  readSerial();
  if (digitalRead(BUTTON) == LOW && !isCalled && phase != WALK) {
    isCalled = true;
    Serial.println("Please wait");
  }
  const bool isOver = millis() - phaseStartMs >= lengthsMs[phase];
  if (isOver && (phase != DRIVE || isCalled)) enter(Phase((phase + 1) % PHASE_COUNT));

  const unsigned long elapsedMs = millis() - phaseStartMs;
  showLights(elapsedMs);
  beep(phase == WALK && elapsedMs % 250 < 100);
  delay(5);
}
