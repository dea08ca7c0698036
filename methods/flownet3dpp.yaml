name: FlowNet3D++
year: 2020
family: scene flow
paper: 'FlowNet3D++: Geometric losses for deep scene flow estimation'
core: FlowNet3D is trained with an added point-to-plane loss and a cosine loss on flow direction.
tasks: [scene-flow]
published:
  - source: hazer-text
    task: scene-flow
    dataset: flyingthings3d-occluded
    metric: acc3dr
    value: '0.6343'
    printed: 63.43%
    status: unchecked
    note: data set and measure follow from the FlowNet3D baseline that it is compared with
