description: A panorama from a ring of four cameras. The times are invented.
params:
  pixels: 680 * 480
outputs: {out: sharpen.out}
stars:
  cam0:     {type: rig-camera.yaml, pixels: $pixels}
  cam1:     {type: rig-camera.yaml, pixels: $pixels}
  cam2:     {type: rig-camera.yaml, pixels: $pixels}
  cam3:     {type: rig-camera.yaml, pixels: $pixels}
  adjust:   {type: Actor, time: {big: 3500, little: 7000}}
  poses:    {type: Fork}
  exposure: {type: Actor, time: {big: 1800, little: 3600}}
  gains:    {type: Fork}
  blend:    {type: Actor, time: {big: 6000, little: 12000}}
  panorama: {type: Fork}
  crop:     {type: Actor, time: {big: 500, little: 1000}}
  sharpen:  {type: Actor, time: {big: 3000, little: 6000}}
arcs:
  - cam3.points -> cam0.last_points
  - cam3.features -> cam0.last_features
  - cam3.warped -> cam0.last_warped
  - cam0.mask -> cam3.next_mask
  - {from: cam0.motion, to: adjust, bytes: 72}
  - cam0.picture -> exposure
  - poses -> cam0.poses
  - gains -> cam0.gains
  - {from: cam0.layer, to: blend, bytes: 4 * $pixels}
  - cam0.points -> cam1.last_points
  - cam0.features -> cam1.last_features
  - cam0.warped -> cam1.last_warped
  - cam1.mask -> cam0.next_mask
  - {from: cam1.motion, to: adjust, bytes: 72}
  - cam1.picture -> exposure
  - poses -> cam1.poses
  - gains -> cam1.gains
  - {from: cam1.layer, to: blend, bytes: 4 * $pixels}
  - cam1.points -> cam2.last_points
  - cam1.features -> cam2.last_features
  - cam1.warped -> cam2.last_warped
  - cam2.mask -> cam1.next_mask
  - {from: cam2.motion, to: adjust, bytes: 72}
  - cam2.picture -> exposure
  - poses -> cam2.poses
  - gains -> cam2.gains
  - {from: cam2.layer, to: blend, bytes: 4 * $pixels}
  - cam2.points -> cam3.last_points
  - cam2.features -> cam3.last_features
  - cam2.warped -> cam3.last_warped
  - cam3.mask -> cam2.next_mask
  - {from: cam3.motion, to: adjust, bytes: 72}
  - cam3.picture -> exposure
  - poses -> cam3.poses
  - gains -> cam3.gains
  - {from: cam3.layer, to: blend, bytes: 4 * $pixels}
  - {from: adjust, to: poses, bytes: 4 * 72}
  - {from: poses, to: adjust, delay: 1}
  - {from: exposure, to: gains, bytes: 4 * 12}
  - {from: blend, to: panorama, bytes: 9 * $pixels}
  - {from: panorama, to: exposure, delay: 1}
  - panorama -> crop
  - {from: crop, to: sharpen, bytes: 8 * $pixels}
