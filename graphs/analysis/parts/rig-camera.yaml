description: >
  One camera of a ring, matched and joined to the one before it. A token is a whole picture or list, and the times are
  invented.
params:
  pixels: 680 * 480
inputs:
  last_points: homography.last_points
  last_features: match.last_features
  last_warped: seam.last_warped
  next_mask: weight.next_mask
  poses: [warp.poses, seam.poses]
  gains: weight.gains
outputs:
  picture: picture.out
  points: points.out
  features: features.out
  motion: homography.out
  warped: warped.out
  mask: mask.out
  layer: weight.out
stars:
  sensor:     {type: Actor, time: {big: 400, little: 800}}
  picture:    {type: Fork}
  detect:     {type: Actor, time: {big: 3200, little: 6400}}
  points:     {type: Fork}
  describe:   {type: Actor, time: {big: 4100, little: 8200}}
  features:   {type: Fork}
  match:      {type: Actor, time: {big: 2600, little: 5200}}
  homography: {type: Actor, time: {big: 1500, little: 3000}}
  warp:       {type: Actor, time: {big: 2800, little: 5600}}
  warped:     {type: Fork}
  seam:       {type: Actor, time: {big: 5200, little: 10400}}
  mask:       {type: Fork}
  weight:     {type: Actor, time: {big: 1100, little: 2200}}
arcs:
  - {from: sensor, to: picture, bytes: 3 * $pixels}
  - picture -> detect
  - picture -> describe
  - picture -> warp
  - {from: detect, to: points, bytes: 2000 * 16}
  - points -> describe
  - points -> homography
  - {from: describe, to: features, bytes: 2000 * 32}
  - features -> match
  - {from: match, to: homography, bytes: 2000 * 8}
  - {from: warp, to: warped, bytes: 3 * $pixels}
  - warped -> seam
  - warped -> weight
  - {from: seam, to: mask, bytes: $pixels}
  - mask -> weight
  # A seam stays near where it was.
  - {from: mask, to: seam, delay: 1}
