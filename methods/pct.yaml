name: Point Cloud Transformer (PCT)
year: 2021
family: transformer
paper: 'PCT: Point cloud transformer'
reference: MenghaoGuo/PCT
core: >-
  After a sampled neighbour embedding, global offset-attention layers compute input + LBR(input -
  attention output), where LBR is linear, batch norm and ReLU, with softmax then L1 normalisation of
  the attention.
tasks: [classification, segmentation, part-segmentation]
