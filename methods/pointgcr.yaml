name: PointGCR
year: 2020
family: graph
paper: Global context reasoning for semantic segmentation of 3D point clouds
core: >-
  A plug-in block treats feature channels as graph nodes, passes messages over their learned
  affinities and adds the result back to a segmentation backbone.
tasks: [segmentation]
published:
  - source: hazer-text
    task: segmentation
    metric: segmentation_gain_pct
    value: '1.2'
    status: unchecked
    note: mean gain over host networks, measure not named
