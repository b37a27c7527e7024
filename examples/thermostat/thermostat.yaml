name: the vent follows the air and the knob
version: 1
steps:
  - set-control: { part-id: knob, control: position, value: 0.5 }
  - set-control: { part-id: sensor, control: temperature, value: 28 }
  - expect-state: { part-id: lcd, state: text, value: Set 20.0 }
    timeout: 1s
  - wait-serial: set:20.0,vent:100
  - expect-state: { part-id: vent, state: angle, value: 90 }
    timeout: 100ms
  - expect-state: { part-id: lcd, state: text, value: Air 28.0 }

  - set-control: { part-id: knob, control: position, value: 1 }
  - wait-serial: set:30.0
  - expect-state: { part-id: vent, state: angle, value: 0 }
    timeout: 6s
