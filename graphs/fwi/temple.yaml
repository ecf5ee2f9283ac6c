name: fwi-temple
description: Writes the bundled temple.npy; forward.yaml makes temple-data.npy from it
time: frame
params:
  rows: 32
  cols: 64
stars:
  temple: {type: parts/draw-temple.yaml, rows: $rows, cols: $cols}
  save:   {type: WriteArray, path: temple.npy}
arcs:
  - temple -> save
