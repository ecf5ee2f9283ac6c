# Joins the pictures of two cameras on a rig, whose tops are level and which share `overlap` columns. The right one is
# matched to the left one's exposure, colour by colour, and faded in across the overlap.
params: {left: data/left.png, right: data/right.png, overlap: 48}
stars:
  left:       {type: ReadImage, path: $left, color: rgb}
  right:      {type: ReadImage, path: $right, color: rgb}
  left_part:  {type: Crop, out: ["min(rows(left), rows(right))", $overlap], offset: cols(left) - $overlap}
  right_part: {type: Crop, out: ["min(rows(left), rows(right))", $overlap]}
  left_mean:  {type: Reduce, op: mean}
  right_mean: {type: Reduce, op: mean}
  gain:       {type: Expr, expr: "where(r > 0, l / r, 1)"}
  hold:       {type: Repeat, out: [rows(right), cols(right)]}
  fade_out:   {type: Expr, expr: "x * where(row < rows(right), min((cols(left) - col - 0.5) / $overlap, 1), 1)"}
  fade_in:    {type: Expr, expr: "gain * x * where(row < rows(left), min((col + 0.5) / $overlap, 1), 1)"}
  left_wide:  {type: Pad, out: &canvas ["max(rows(left), rows(right))", cols(left) + cols(right) - $overlap]}
  right_wide: {type: Pad, out: *canvas, offset: cols(left) - $overlap}
  sum:        {type: Add}
  save:       {type: WriteImage, path: panorama.png}
arcs:
  - left -> left_part -> left_mean -> gain.l
  - right -> right_part -> right_mean -> gain.r -> hold -> fade_in.gain
  - left -> fade_out -> left_wide -> sum -> save
  - right -> fade_in.x -> right_wide -> sum
