description: >
  Optical flow on four tiles of a video, with the sizes of Letras, Falk and Teich's application: 89 stars, 112 arcs,
  15 multicasts and 996.8 MiB of buffers. Its structure and times are invented. A token is a whole picture or tile.
params:
  pixels: 2048 * 1200
stars:
  camera:  {type: Actor, time: {big: 2000, little: 4000}}
  video:   {type: Fork}
  gray:    {type: Actor, time: {big: 3000, little: 6000}}
  split:   {type: Actor, time: {big: 1500, little: 3000}}
  tile0:   {type: parts/flow-tile.yaml, plane: 4 * $pixels / 4}
  tile1:   {type: parts/flow-tile.yaml, plane: 4 * $pixels / 4}
  tile2:   {type: parts/flow-tile.yaml, plane: 4 * $pixels / 4}
  tile3:   {type: parts/flow-tile.yaml, plane: 4 * $pixels / 4}
  merge:   {type: Actor, time: {big: 2500, little: 5000}}
  flow:    {type: Fork}
  colour:  {type: Actor, time: {big: 9000, little: 18000}}
  encode:  {type: Actor, time: {big: 12000, little: 24000}}
  store:   {type: Actor, time: {big: 2000, little: 4000}}
  overlay: {type: Actor, time: {big: 3500, little: 7000}}
  shown:   {type: Fork}
  display: {type: Actor, time: {big: 1500, little: 3000}}
  record:  {type: Actor, time: {big: 8000, little: 16000}}
arcs:
  - {from: camera, to: video, bytes: 3 * $pixels}
  - video -> gray
  - video -> overlay
  - {from: gray, to: split, bytes: 4 * $pixels}
  - {from: split, to: tile0, bytes: 4 * $pixels / 4}
  - {from: split, to: tile1, bytes: 4 * $pixels / 4}
  - {from: split, to: tile2, bytes: 4 * $pixels / 4}
  - {from: split, to: tile3, bytes: 4 * $pixels / 4}
  - {from: tile0, to: merge, bytes: 8 * $pixels / 4}
  - {from: tile1, to: merge, bytes: 8 * $pixels / 4}
  - {from: tile2, to: merge, bytes: 8 * $pixels / 4}
  - {from: tile3, to: merge, bytes: 8 * $pixels / 4}
  - {from: merge, to: flow, bytes: 8 * $pixels}
  - flow -> colour
  - flow -> encode
  - {from: encode, to: store, bytes: 13890000}
  - {from: colour, to: overlay, bytes: 3 * $pixels}
  - {from: overlay, to: shown, bytes: 3 * $pixels}
  - shown -> display
  - shown -> record
