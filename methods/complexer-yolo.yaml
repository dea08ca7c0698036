name: Complexer-YOLO
year: 2019
family: tracking
paper: 'Complexer-YOLO: Real-time 3D object detection and tracking on semantic point clouds'
reference: maudzung/Complex-YOLOv4-Pytorch (a port)
core: >-
  Voxels labelled from image segmentation feed a YOLO head with complex-number heading, matched by a
  scale-rotation-translation score and followed by a labelled multi-Bernoulli tracker.
tasks: [detection, tracking]
