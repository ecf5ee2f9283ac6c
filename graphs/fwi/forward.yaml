name: fwi-forward
description: What a line of receivers records when a line of sources sounds a model of the ground
time: frame
params:
  model: temple.npy    # each cell's contrast, 1 - (c0 / c)^2
  born: false          # true ignores multiple scattering
  cell: 5              # the side of a cell, m
  c0: 2000             # the background speed, m/s
  sources: 7
  receivers: 7
  frequencies: 6
  fmin: 10             # Hz
  fmax: 40
  spread: 512          # the length of the line of antennas, m
  height: 5            # its distance above the model, m
stars:
  model: {type: ReadArray, path: $model}
  record:
    type: parts/record.yaml
    survey: {cell: $cell, c0: $c0, sources: $sources, receivers: $receivers, frequencies: $frequencies,
             fmin: $fmin, fmax: $fmax, spread: $spread, height: $height}
    rows: rows(model)
    cols: cols(model)
    born: $born
  data: {type: WriteArray, path: data.npy, axes: [row, col, plane]}
arcs:
  - model -> record -> data
