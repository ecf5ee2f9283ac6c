# A 2-D recursive filter as a feedback loop. Each pixel keeps some of the results to its left and above it, which
# smears the picture down and to the right. The IIR star does the same in one step.
params: {image: data/scene.png, keep: 0.8}
stars:
  photo: {type: ReadImage, path: $image}
  smear: {type: Expr, expr: (1 - $keep)^2 * x + $keep * (west + north) - $keep^2 * northwest}
  save:  {type: WriteImage, path: smeared.png}
arcs:
  - photo -> smear.x -> save
  - {from: smear, to: smear.west, delay: [0, 1]}
  - {from: smear, to: smear.north, delay: [1, 0]}
  - {from: smear, to: smear.northwest, delay: [1, 1]}
