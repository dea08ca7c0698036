name: Supervised superpoints (SSP)
year: 2019
family: graph
paper: Point cloud oversegmentation with graph-structured deep metric learning
reference: loicland/superpoint_graph
core: >-
  Point embeddings trained with a contrastive loss on adjacency edges drive the partition into
  superpoints that the superpoint graph then labels.
tasks: [segmentation]
