name: AtlasNet
year: 2018
family: learned completion
paper: A papier-mache approach to learning 3D surface generation
reference: ThibaultGROUEIX/AtlasNet
core: >-
  Several separate MLPs each map points drawn from a unit square, together with the shape code, to
  one surface patch.
tasks: [completion]
published:
  - source: authors
    task: completion
    dataset: pcn
    metric: cd_l1
    value: '10.85'
    status: second-hand
    note: >-
      the SnowflakeNet paper's comparison as quoted in a third-party summary; the authors' README
      has no completion figure
  - source: authors
    task: completion
    dataset: shapenet
    metric: cd_x1000
    value: '1.35'
    status: own
    note: >-
      ThibaultGROUEIX/AtlasNet README; autoencoding with 25 patches and 2500 points, not completion
