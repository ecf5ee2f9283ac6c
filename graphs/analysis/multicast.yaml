description: >
  The multicast example of Letras, Falk and Teich (NG-RES 2023). Five arcs of two 38 KB tokens take 380 KB. Sharing
  turns the three around the Fork into one ring of four tokens, which leaves 304 KB. The times are invented.
params:
  bytes: 38000
  result: $bytes
  room: 2
stars:
  a1: {type: Actor, time: 4}
  a2: {type: Fork}
  a3: {type: Actor, time: 7}
  a4: {type: Actor, time: 6}
  a5: {type: Actor, time: 3}
arcs:
  - {from: a1, to: a2, produce: 1, bytes: $bytes, capacity: $room}
  - {from: a2, to: a3, consume: 1, capacity: $room}
  - {from: a2, to: a4, consume: 1, capacity: $room}
  - {from: a3, to: a5, produce: 1, consume: 1, bytes: $result, capacity: $room}
  - {from: a4, to: a5, produce: 1, consume: 1, bytes: $result, capacity: $room}
platform:
  cores:
    - {type: core, count: 3, scratchpad: 128 * 1024}
  bandwidth: {scratchpad: 19000, global: 9500}
