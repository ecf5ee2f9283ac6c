# Marks the pixels whose Sobel gradient is steeper than `level`.
#   mdsdf run graphs/edges.yaml --set image=photo.jpg --set level=0.4
params: {image: data/scene.png, level: 0.2}
stars:
  photo: {type: ReadImage, path: $image, color: gray}
  slope: {type: lib/sobel.yaml}
  edge:  {type: Expr, expr: "hypot(x, y) > $level"}
  save:  {type: WriteImage, path: edges.png}
arcs:
  - photo -> slope
  - slope.x -> edge.x
  - slope.y -> edge.y
  - edge -> save
