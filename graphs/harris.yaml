# Harris corners. response.npy is what OpenCV's cornerHarris gives; corners.png marks its peaks above `level` in red.
params: {image: data/scene.png, size: 3, k: 0.04, level: 0.00002}
stars:
  photo:    {type: ReadImage, path: $image, color: gray}
  slope:    {type: lib/sobel.yaml, border: mirror}
  xx:       {type: lib/mean-product.yaml, size: $size, border: mirror}
  xy:       {type: lib/mean-product.yaml, size: $size, border: mirror}
  yy:       {type: lib/mean-product.yaml, size: $size, border: mirror}
  response: {type: Expr, expr: (xx * yy - xy^2 - $k * (xx + yy)^2) / 256}
  save:     {type: WriteArray, path: response.npy}

  nearby:   {type: Rank, size: [7, 7], rank: max}
  peak:     {type: Expr, expr: r > $level and r == nearby}
  dot:      {type: Rank, size: [3, 3], rank: max}
  marked:   {type: Expr, expr: "where(dot, -1, gray)"}
  planes:   {type: Repeat, out: [1, 1, 3]}
  paint:    {type: Expr, expr: "where(v < 0, plane == 0, v)"}
  show:     {type: WriteImage, path: corners.png}
arcs:
  - photo -> slope
  - slope.x -> xx.a -> response.xx -> save
  - slope.x -> xx.b
  - slope.x -> xy.a -> response.xy
  - slope.y -> xy.b
  - slope.y -> yy.a -> response.yy
  - slope.y -> yy.b
  - response -> nearby -> peak.nearby
  - response -> peak.r -> dot -> marked.dot
  - photo -> marked.gray -> planes -> paint -> show
