// Pong. It plays by itself until you turn the knob, and then the left bat is yours.
#include "oled.h"

const uint8_t KNOB = A0, BUZZER = 3;

// In pixels, and pixels a frame.
const int BAT_WIDTH = 2, BAT_HEIGHT = 14, BALL_SIZE = 3;
const int LOWEST_BAT = oled::HEIGHT - BAT_HEIGHT, LOWEST_BALL = oled::HEIGHT - BALL_SIZE;
const float BALL_SPEED = 2, STEEPEST = 2.2, COMPUTER_SPEED = 0.8;

const int KNOB_NOISE = 8;
const uint8_t WINNING_SCORE = 5;
// Three columns of five dots each, with the top dot in the lowest bit.
const uint8_t DIGITS[WINNING_SCORE][3] = {{31, 17, 31}, {0, 0, 31}, {29, 21, 23}, {21, 21, 31}, {7, 4, 31}};

struct Player {
  const char *name;
  int x;
  float y;
  uint8_t score;
};

Player left = {"Left", 0, LOWEST_BAT / 2, 0};
Player right = {"Right", oled::WIDTH - BAT_WIDTH, LOWEST_BAT / 2, 0};
struct {
  float x, y, dx, dy;
} ball;
int firstKnob;
bool hasJoined = false;

void serve(float dx) { ball = {oled::WIDTH / 2, LOWEST_BALL / 2, dx, random(2) ? 1.0f : -1.0f}; }

// From the middle of the bat down to the middle of the ball.
float offsetFrom(const Player &player) { return ball.y - player.y - (BAT_HEIGHT - BALL_SIZE) / 2.0; }

void chaseBall(Player &player) {
  const float y = player.y + constrain(offsetFrom(player), -COMPUTER_SPEED, COMPUTER_SPEED);
  player.y = constrain(y, 0, LOWEST_BAT);
}

void moveBats() {
  const int knob = analogRead(KNOB);
  if (!hasJoined && abs(knob - firstKnob) > KNOB_NOISE) {
    hasJoined = true;
    left.score = right.score = 0;
    Serial.println("The left bat is yours.");
  }
  if (hasJoined) left.y = map(knob, 0, 1023, LOWEST_BAT, 0);
  else if (ball.dx < 0) chaseBall(left);
  if (ball.dx > 0) chaseBall(right);
}

void givePoint(Player &player) {
  tone(BUZZER, 220, 250);
  Serial.print(player.name);
  if (++player.score < WINNING_SCORE) {
    Serial.println(" scores.");
  } else {
    Serial.println(" wins!");
    left.score = right.score = 0;
  }
  serve(-ball.dx);
}

// The nearer the ball is to an end of the bat, the more steeply it leaves.
void reach(const Player &defender, Player &attacker) {
  const float share = offsetFrom(defender) / ((BAT_HEIGHT + BALL_SIZE) / 2.0);
  if (fabs(share) > 1) return givePoint(attacker);
  tone(BUZZER, 880, 40);
  ball.dx = -ball.dx;
  ball.dy = STEEPEST * share + random(-10, 11) / 10.0;
}

void moveBall() {
  ball.x += ball.dx;
  ball.y = constrain(ball.y + ball.dy, 0, LOWEST_BALL);
  if (ball.y == 0 || ball.y == LOWEST_BALL) ball.dy = -ball.dy;
  if (ball.dx < 0 && ball.x <= left.x + BAT_WIDTH) reach(left, right);
  else if (ball.dx > 0 && ball.x + BALL_SIZE >= right.x) reach(right, left);
}

void drawPlayer(const Player &player, int scoreX) {
  oled::fill(player.x, player.y, BAT_WIDTH, BAT_HEIGHT);
  for (uint8_t column = 0; column < 3; column++)
    for (uint8_t row = 0; row < 5; row++)
      if (bitRead(DIGITS[player.score][column], row)) oled::fill(scoreX + 2 * column, 2 + 2 * row, 2, 2);
}

void draw() {
  const int middle = oled::WIDTH / 2;
  oled::clear();
  for (int y = 2; y < oled::HEIGHT; y += 8) oled::fill(middle, y, 1, 4);
  drawPlayer(left, middle - 14);
  drawPlayer(right, middle + 9);
  oled::fill(ball.x, ball.y, BALL_SIZE, BALL_SIZE);
  oled::show();
}

void setup() {
  Serial.begin(115200);
  oled::begin();
  firstKnob = analogRead(KNOB);
  serve(BALL_SPEED);
  Serial.println("Turn the knob to play.");
}

// There is no delay: the game runs as fast as the bus can carry its frames.
void loop() {
  moveBats();
  moveBall();
  draw();
}
