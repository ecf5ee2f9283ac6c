description: The contrast of a stone temple in softer ground, at any size
time: frame
params:
  rows: 32
  cols: 64
  contrast: 1 - (2000 / 2218)^2
outputs: {out: stone.out}
stars:
  # Lengths are 32nds of the model's depth, and 64ths of its width from the middle.
  depth: {type: Generate, out: [$rows, $cols], expr: (row + 0.5) * 32 / $rows}
  aside: {type: Generate, out: [$rows, $cols], expr: abs((col + 0.5) * 64 / $cols - 32)}
  stone:
    type: Expr
    dtype: float32
    expr: >-
      $contrast * (z > 4 + x / 3 and z < 12 and x < 20
                   or z > 12 and z < 22 and x < 17 and abs(x % 10 - 5) < 2
                   or z > 22 and z < 24 and x < 20
                   or z > 24 and z < 26 and x < 23)
arcs:
  - depth -> stone.z
  - aside -> stone.x
