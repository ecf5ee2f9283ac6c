# The wave equation on a drum with fixed edges, by leapfrog steps. A frame is a step of time, so the delays hold the
# last two states. Every `stride`-th state is drawn; `iterations` counts the pictures.
params: {size: 160, courant: 0.5, stride: 40}
time: frame
iterations: 8
stars:
  tap:
    type: Generate
    out: [$size, $size]
    expr: (frame == 0) * exp(-((row - 0.4 * $size)^2 + (col - 0.3 * $size)^2) / 18)
  bend: {type: FIR, taps: [[0, 1, 0], [1, -4, 1], [0, 1, 0]]}
  next: {type: Expr, expr: 2 * now - before + $courant^2 * bend + tap}
  some: {type: Downsample, in: [1, 1, 1, $stride]}
  save: {type: WriteImage, path: wave-%02d.png, range: [-1, 1]}
arcs:
  - tap -> next.tap -> some -> save
  - {from: next, to: next.now, delay: 1}
  - {from: next, to: next.before, delay: 2}
  - {from: next, to: bend, delay: 1}
  - bend -> next.bend
