name: 3D Siamese tracker (SC3D)
year: 2019
family: tracking
paper: Leveraging shape completion for 3D Siamese tracking
reference: SilvioGiancola/ShapeCompletion3DTracking
core: >-
  Candidate crops are ranked by cosine similarity to an accumulated model shape in a latent space
  that a shape-completion decoder regularises.
tasks: [tracking]
published:
  - source: hazer-text
    task: tracking
    dataset: kitti-tracking
    metric: success
    value: '76.94'
    status: matches
    note: >-
      the paper's abstract; cars only; recalled as an exhaustive search that includes the true box,
      so far above realistic tracking
  - source: authors
    task: tracking
    dataset: kitti-tracking
    metric: precision
    value: '81.38'
    status: second-hand
    note: the paper's abstract; the README of SilvioGiancola/ShapeCompletion3DTracking has no figure
