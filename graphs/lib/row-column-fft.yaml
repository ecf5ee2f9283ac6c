description: A 2-D FFT as transforms of the rows and then of the columns, each zero-padded to `points`
params: {size: 16, points: $size}
inputs: {in: rows.in}
outputs: {out: cols.out}
stars:
  rows: {type: FFT, in: [1, $size], out: [1, $points]}
  cols: {type: FFT, in: [$size, 1], out: [$points, 1]}
arcs:
  - rows -> cols
