# Lucas-Kanade optical flow, for motions of up to a pixel or so per frame. flow.npy has two planes: the motion since
# the frame before, to the right and downward. The first frame has none.
#   mdsdf run graphs/optical-flow.yaml --set "frames=video/*.png"
params: {frames: data/drift-*.png, size: 15}
stars:
  video:  {type: ReadImage, path: $frames, color: gray}
  smooth: {type: FIR, taps: {gaussian: 1}, border: nearest}
  middle: {type: Expr, expr: (now + before) / 16}  # their mean, over Sobel's gain
  slope:  {type: lib/sobel.yaml}
  change: {type: Expr, expr: (frame > 0) * (now - before)}
  xx:     {type: lib/mean-product.yaml, size: $size}
  xy:     {type: lib/mean-product.yaml, size: $size}
  yy:     {type: lib/mean-product.yaml, size: $size}
  xt:     {type: lib/mean-product.yaml, size: $size}
  yt:     {type: lib/mean-product.yaml, size: $size}
  # Least squares in each window. The small constant makes the flow zero where there is no texture.
  right:  {type: Expr, expr: (xy * yt - yy * xt) / (xx * yy - xy^2 + 1e-6 * (xx + yy) + 1e-12)}
  down:   {type: Expr, expr: (xy * xt - xx * yt) / (xx * yy - xy^2 + 1e-6 * (xx + yy) + 1e-12)}
  flow:   {type: Concat, a: 1, b: 1, axis: plane}
  save:   {type: WriteArray, path: flow.npy}
  colour: {type: Mix, matrix: [[1, 0], [-0.5, 0.87], [-0.5, -0.87]]}  # hue is direction; gray is rest
  show:   {type: WriteImage, path: flow-%02d.png, range: [-1, 1]}
arcs:
  - video -> smooth -> middle.now -> slope
  - smooth -> change.now
  - {from: smooth, to: middle.before, delay: 1}
  - {from: smooth, to: change.before, delay: 1}
  - slope.x -> xx.a -> right.xx
  - slope.x -> xx.b -> down.xx
  - slope.x -> xy.a -> right.xy
  - slope.y -> xy.b -> down.xy
  - slope.y -> yy.a -> right.yy
  - slope.y -> yy.b -> down.yy
  - slope.x -> xt.a -> right.xt
  - change -> xt.b -> down.xt
  - slope.y -> yt.a -> right.yt
  - change -> yt.b -> down.yt
  - right -> flow.a -> save
  - down -> flow.b -> colour -> show
