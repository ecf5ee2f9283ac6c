description: >
  A stereo panorama from two rings of cameras, with the sizes of Letras, Falk and Teich's application: 123 stars,
  226 arcs, 46 multicasts and 252.4 MiB of buffers. Its structure and times are invented.
params:
  pixels: 680 * 480
stars:
  left:   {type: parts/rig.yaml, pixels: $pixels}
  right:  {type: parts/rig.yaml, pixels: $pixels}
  pack:   {type: Actor, time: {big: 900, little: 1800}}
  encode: {type: Actor, time: {big: 9000, little: 18000}}
  send:   {type: Actor, time: {big: 800, little: 1600}}
arcs:
  - {from: left, to: pack, bytes: 8 * $pixels}
  - {from: right, to: pack, bytes: 8 * $pixels}
  - {from: pack, to: encode, bytes: 16 * $pixels}
  - {from: encode, to: send, bytes: 700000}
