name: a bat left in the corner loses
version: 1
steps:
  - wait-serial: Turn the knob to play.
  - expect-state: { part-id: oled, state: on, value: 1 }
  - name: the computer returns the ball
    expect-state: { part-id: buzzer, state: frequency, value: 880, tolerance: 1% }
    timeout: 2s

  - set-control: { part-id: knob, control: position, value: 1 }
  - wait-serial: The left bat is yours.
  - wait-serial: Right scores.
  - expect-state: { part-id: buzzer, state: frequency, value: 220, tolerance: 1% }
    timeout: 100ms
