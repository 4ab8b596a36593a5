# A narrow one-class YOLO for pigs 12 to 110 px long; a pyramid of sizes covers the rest.
# It has no pooling over the whole picture, so what it learns on small tiles holds on large frames.
nc: 1
reg_max: 8
activation: torch.nn.ReLU()
backbone:
  - [-1, 1, Conv, [16, 3, 2]]
  - [-1, 1, Conv, [24, 3, 2]]
  - [-1, 1, Conv, [24, 3, 1]]
  - [-1, 1, Conv, [48, 3, 2]]
  - [-1, 1, Bottleneck, [48]] # 4: stride 8
  - [-1, 1, Conv, [96, 3, 2]]
  - [-1, 2, Bottleneck, [96]] # 6: stride 16
  - [-1, 1, Conv, [128, 3, 2]]
  - [-1, 1, Bottleneck, [128]]
head:
  - [-1, 1, nn.Upsample, [None, 2, nearest]]
  - [[-1, 6], 1, Concat, [1]]
  - [-1, 1, Conv, [64, 1, 1]]
  - [-1, 1, Conv, [64, 3, 1]] # 12
  - [-1, 1, nn.Upsample, [None, 2, nearest]]
  - [[-1, 4], 1, Concat, [1]]
  - [-1, 1, Conv, [32, 1, 1]] # 15
  - [[15, 12], 1, Detect, [nc]]
