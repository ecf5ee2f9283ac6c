# Floyd-Steinberg dithering. Each pixel turns black or white, and hands its error to four pixels that come later.
# One delay points up and to the right; the scheduler finds the slanted order that this needs.
params: {image: data/scene.png}
stars:
  photo:  {type: ReadImage, path: $image, color: gray}
  wanted: {type: Expr, expr: x + (7 * left + 3 * upright + 5 * up + upleft) / 16}
  white:  {type: Expr, expr: v > 0.5}
  error:  {type: Subtract}
  save:   {type: WriteImage, path: dithered.png}
arcs:
  - photo -> wanted.x -> white -> save
  - wanted -> error.a
  - white -> error.b
  - {from: error, to: wanted.left, delay: [0, 1]}
  - {from: error, to: wanted.upright, delay: [1, -1]}
  - {from: error, to: wanted.up, delay: [1, 0]}
  - {from: error, to: wanted.upleft, delay: [1, 1]}
