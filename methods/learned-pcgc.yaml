name: Learned-PCGC
year: 2019
family: convolutional autoencoder
paper: Learned point cloud geometry compression
reference: NJUVISION/PCGCv1
core: >-
  Scaled voxel cubes pass through a 3D convolutional autoencoder with a hyperprior entropy model,
  trained on rate plus weighted cross-entropy and decoded with an adaptive occupancy threshold.
tasks: [compression]
published:
  - source: authors
    task: compression
    dataset: 8ivfb
    metric: bd_rate
    value: '-84.16'
    status: own
    note: >-
      D1, against G-PCC with octree coding; results notebook of NJUVISION/PCGCv1; negative means
      fewer bits; longdress only
  - source: authors
    task: compression
    dataset: 8ivfb
    metric: bd_rate_d1_vs_gpcc_trisoup_pct
    value: '-63.19'
    status: own
    note: results notebook of NJUVISION/PCGCv1; negative means fewer bits; longdress only
  - source: authors
    task: compression
    dataset: 8ivfb+mvub+owlii
    metric: bd_rate
    value: '-82.41'
    status: own
    note: >-
      D1, against G-PCC with octree coding; results notebook of NJUVISION/PCGCv1; negative means
      fewer bits; mean of 14 clouds, against the G-PCC of that time
  - source: authors
    task: compression
    dataset: 8ivfb+mvub+owlii
    metric: bd_rate_d2_vs_gpcc_octree_pct
    value: '-75.75'
    status: own
    note: >-
      results notebook of NJUVISION/PCGCv1; negative means fewer bits; mean of 14 clouds, against
      the G-PCC of that time
  - source: authors
    task: compression
    dataset: 8ivfb+mvub+owlii
    metric: bd_rate_d1_vs_pcl_pct
    value: '-90.53'
    status: own
    note: results notebook of NJUVISION/PCGCv1; negative means fewer bits; mean of 14 clouds
  - source: authors
    task: compression
    dataset: 8ivfb+mvub+owlii
    metric: bd_rate_d1_vs_vpcc_pct
    value: '29.54'
    status: own
    note: >-
      results notebook of NJUVISION/PCGCv1; negative means fewer bits; mean of 14 clouds, so V-PCC
      is better
