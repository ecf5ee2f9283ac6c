# Histogram equalisation: each gray level becomes the share of the picture that is no brighter.
params: {image: data/scene.png}
stars:
  photo:  {type: ReadImage, path: $image, color: gray}
  levels: {type: Expr, expr: 255 * x, dtype: uint8}
  counts: {type: Histogram, bins: 256, range: [0, 256]}
  share:  {type: IIR, b: 1 / (rows(photo) * cols(photo)), a: [1, -1]}  # a running sum
  remap:  {type: Lookup}
  save:   {type: WriteImage, path: equalized.png}
arcs:
  - photo -> levels -> counts -> share -> remap.table
  - levels -> remap.in -> save
