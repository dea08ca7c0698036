order: 2
summary: A label for every point of a scene
aliases: [semantic-segmentation]
metrics:
  - {key: miou, label: mIoU, unit: "%"}
  - {key: oa, label: OA, unit: "%"}
  - {key: macc, label: mAcc, unit: "%"}
  - {key: oa_official, label: official OA, unit: "%"}
  - {key: "iou/*", unit: "%"}
columns: [miou, oa, macc]
