name: rings
version: 1
steps:
  - wait-serial: ready
  - set-pin: { name: 2, value: 0 }
  - wait-serial: ding dong
    timeout: 100ms
  - expect-pin: { name: 13, value: 1 }
  - set-pin: { name: 2, value: floating }
  - delay: 1s
  - expect-pin: { name: 13, value: 0 }
