# A YOLO classifier on three stages of ResNet-18, with a second head for landmarks and outlines.
# vision/networks/heads.py says what the outputs mean.
nc: 30
activation: torch.nn.ReLU()
backbone:
  - [-1, 1, TorchVision, [256, resnet18, None, True, 3, True]]
  - [0, 1, Index, [128, 6]] # 1: stride 8
  - [0, 1, Index, [256, 7]] # 2: stride 16
  - [-1, 1, Conv, [256, 3, 2]]
  - [-1, 1, Bottleneck, [256]] # 4: stride 32
head:
  - [-1, 1, nn.Upsample, [None, 2, nearest]]
  - [[-1, 2], 1, Concat, [1]]
  - [-1, 1, Conv, [128, 1, 1]]
  - [-1, 1, Conv, [128, 3, 1]]
  - [-1, 1, nn.Upsample, [None, 2, nearest]]
  - [[-1, 1], 1, Concat, [1]]
  - [-1, 1, Conv, [96, 1, 1]]
  - [-1, 1, Conv, [96, 3, 1]]
  - [-1, 1, nn.Conv2d, [96, 88, 1]] # 13: cells
  - [4, 1, Classify, [nc]] # whole
