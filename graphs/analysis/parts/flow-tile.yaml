description: Lucas-Kanade optical flow on one tile. A token is a whole tile, and the times are invented.
params:
  plane: 4 * 1024 * 600  # bytes in a tile of floats
inputs: {in: normalise.in}
outputs: {out: median.out}
stars:
  normalise:     {type: Actor, time: {big: 600, little: 1200}}
  blur_rows:     {type: Actor, time: {big: 1500, little: 3000}}
  blur_cols:     {type: Actor, time: {big: 1800, little: 3600}}
  image:         {type: Fork}
  dx:            {type: Actor, time: {big: 900, little: 1800}}
  dy:            {type: Actor, time: {big: 1000, little: 2000}}
  dt:            {type: Actor, time: {big: 600, little: 1200}}
  ix:            {type: Fork}
  iy:            {type: Fork}
  tensor:        {type: Actor, time: {big: 1400, little: 2800}}
  mismatch:      {type: Actor, time: {big: 1100, little: 2200}}
  tensor_rows:   {type: Actor, time: {big: 4200, little: 8400}}
  tensor_cols:   {type: Actor, time: {big: 5000, little: 10000}}
  mismatch_rows: {type: Actor, time: {big: 2800, little: 5600}}
  mismatch_cols: {type: Actor, time: {big: 3400, little: 6800}}
  invert:        {type: Actor, time: {big: 3000, little: 6000}}
  solve:         {type: Actor, time: {big: 1700, little: 3400}}
  threshold:     {type: Actor, time: {big: 900, little: 1800}}
  median:        {type: Actor, time: {big: 7500, little: 15000}}
arcs:
  - {from: normalise, to: blur_rows, bytes: $plane}
  - {from: blur_rows, to: blur_cols, bytes: $plane}
  - {from: blur_cols, to: image, bytes: $plane}
  - image -> dx
  - image -> dy
  - image -> dt
  - {from: image, to: dt, delay: 1}
  - {from: dx, to: ix, bytes: $plane}
  - {from: dy, to: iy, bytes: $plane}
  - ix -> tensor
  - iy -> tensor
  - ix -> mismatch
  - iy -> mismatch
  - {from: dt, to: mismatch, bytes: $plane}
  - {from: tensor, to: tensor_rows, bytes: 3 * $plane}
  - {from: tensor_rows, to: tensor_cols, bytes: 3 * $plane}
  - {from: tensor_cols, to: invert, bytes: 3 * $plane}
  - {from: invert, to: solve, bytes: 3 * $plane}
  - {from: mismatch, to: mismatch_rows, bytes: 2 * $plane}
  - {from: mismatch_rows, to: mismatch_cols, bytes: 2 * $plane}
  - {from: mismatch_cols, to: solve, bytes: 2 * $plane}
  - {from: solve, to: threshold, bytes: 2 * $plane}
  - {from: threshold, to: median, bytes: 2 * $plane}
