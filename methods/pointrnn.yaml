name: PointRNN (PointGRU, PointLSTM)
year: 2019
family: recurrent
paper: 'PointRNN: Point recurrent neural network for moving point cloud processing'
reference: hehefan/PointRNN
core: >-
  A recurrent cell keeps one state per point and updates it by pooling the previous frame's
  neighbouring states together with their displacements.
tasks: [sequence]
