name: Point Attention Transformers (PATs)
year: 2019
family: pointwise MLP
paper: Modeling point clouds with self-attention and Gumbel subset sampling
core: >-
  An absolute and relative position embedding feeds grouped self-attention with channel shuffle, and
  Gumbel-softmax subset sampling replaces farthest point sampling.
tasks: [classification, segmentation]
runs:
  classification:
    code: pcbench.methods.pointwise.pat:PAT
    fidelity: paper
    lr: 0.003
    departures:
      - Only the paper's abstract, its introduction and its figure's caption were at hand, with a
        third party's versions of its three blocks. The width of 1,024, the 8 groups, the 32
        neighbours, the subsets of 384, 128 and 64 points and the head's widths are from memory of
        the paper. The embedding's widths and the temperature's geometric fall from 1 to 0.1 are our
        own choice.
      - The authors' recipe is not known.
      - At test time each subset takes its best-scoring points without Gumbel noise, so that
        predictions repeat.
      - The embedding reads the nearest neighbours, not a random draw from a dilated neighbourhood.
      - Below 1,024 points there are fewer neighbours and smaller subsets. Each point of a subset
        has its own scoring weights, so there are fewer parameters too.
    compared: >-
      No code of the authors' and no published parameter count were at hand, so nothing was
      compared. It has 1.41 M parameters at 1,024 points.
    budget: >-
      It is still learning when the budget ends. With twice the samples and no other change, one
      seed reaches 87.1% on ModelNet10's test split.
  segmentation:
    code: pcbench.methods.pointwise.pat:PATSegmenter
    fidelity: paper
    inputs: [colour, intensity, position]
    lr: 0.003
    departures:
      - It has no Gumbel sampling, since the caption of the paper's figure gives segmentation only
        attention layers. Their count of five and the 2,048 points are from memory of the paper. The
        other sizes are the classifier's, some remembered and some our own.
      - The authors' recipe is not known.
      - The embedding reads the nearest neighbours, and fewer of them below 2,048 points.
    compared: >-
      No code of the authors' and no published parameter count were at hand, so nothing was
      compared.
published:
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: oa
    value: '91.7'
    status: matches
    row: 14
    family: pointwise MLP
    note: the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
  - source: hazer-2
    task: segmentation
    dataset: s3dis-6fold
    metric: miou
    value: '64.3'
    printed: 64.3 as OA
    status: corrected
    row: 6
    family: pointwise MLP
    note: 64.3 is the 6-fold mIoU in the Guo et al. tables (QingyongHu/SoTA-Point-Cloud)
