description: Sobel's gradient; a ramp that rises by 1 per pixel gives 8
params: {border: nearest}
inputs: {in: [dx.in, dy.in]}
outputs: {x: dx.out, y: dy.out}
stars:
  dx: {type: FIR, taps: [[1, 0, -1], [2, 0, -2], [1, 0, -1]], border: $border}
  dy: {type: FIR, taps: [[1, 2, 1], [0, 0, 0], [-1, -2, -1]], border: $border}
