void setup() {
  Serial.begin(9600);
  pinMode(2, INPUT_PULLUP);
  pinMode(LED_BUILTIN, OUTPUT);
  Serial.println("ready");
}

void loop() {
  if (digitalRead(2) == HIGH) return;
  digitalWrite(LED_BUILTIN, HIGH);
  Serial.println("ding dong");
  delay(500);
  digitalWrite(LED_BUILTIN, LOW);
}
