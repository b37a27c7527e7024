name: a press stops the cars
version: 1
steps:
  - wait-serial: Cars go
  - expect-state: { part-id: carsGreen, state: on, value: 1 }
    timeout: 100ms
  - write-serial: "soon\n"
  - wait-serial: Send a number from 1 to 60
  - write-serial: "2\n"
  - wait-serial: "Seconds for walking: 2"

  - set-control: { part-id: button, control: pressed, value: 1 }
  - wait-serial: Please wait
  - set-control: { part-id: button, control: pressed, value: 0 }
  - expect-state: { part-id: carsAmber, state: on, value: 1 }
    timeout: 2s
  - expect-state: { part-id: peopleGreen, state: on, value: 1 }
    timeout: 2s
  - expect-state: { part-id: carsRed, state: on, value: 1 }
  - expect-state: { part-id: buzzer, state: frequency, value: 1000, tolerance: 1% }
    timeout: 100ms

  - wait-serial: Finish crossing
    timeout: 2100ms
  - wait-serial: Cars go
  - expect-state: { part-id: peopleRed, state: on, value: 1 }
    timeout: 100ms
