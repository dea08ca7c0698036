name: Superpoint Graph (SPG)
year: 2018
family: graph
paper: Large-scale point cloud semantic segmentation with superpoint graphs
reference: loicland/superpoint_graph
core: >-
  The cloud is cut into geometrically uniform superpoints, each embedded by a PointNet and labelled
  by gated edge-conditioned message passing over their adjacency graph.
tasks: [segmentation]
published:
  - source: camuffo-2
    task: segmentation
    dataset: semantickitti
    split: test
    metric: miou
    value: '17.4'
    status: matches
    row: 6
    family: graph
    note: the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
  - source: camuffo-2
    task: segmentation
    dataset: s3dis-6fold
    metric: miou
    value: '62.1'
    status: matches
    row: 6
    family: graph
    note: the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
  - source: camuffo-2
    task: segmentation
    dataset: semantic3d
    split: test
    metric: miou
    value: '73.2'
    printed: '76.2'
    status: corrected
    row: 6
    family: graph
    note: >-
      76.2 is the semantic-8 score, while the column is otherwise reduced-8, where SPG has 73.2 in
      the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
