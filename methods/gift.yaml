name: GIFT
year: 2016
family: multi-view
paper: 'GIFT: A real-time and scalable 3D shape search engine'
core: >-
  Per-view CNN descriptors stay unpooled and two shapes are compared by summing each view's best
  match, with one inverted file for matching and a second for contextual re-ranking.
tasks: [classification]
published:
  - source: hazer-1
    task: classification
    dataset: modelnet40
    metric: macc
    value: '83.1'
    status: suspected
    row: 2
    family: multi-view
    note: >-
      may be an overall accuracy; the Princeton ModelNet leaderboard has the value but does not
      separate the two measures
