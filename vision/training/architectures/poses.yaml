# A six-pose YOLO of stock layers, for pigs 40 to 100 px long. The checkpoint that `models export`
# writes has four copies of it, which see the picture whole, at a half, a quarter and an eighth.
nc: 6
reg_max: 8
activation: torch.nn.ReLU()
backbone:
  - [-1, 1, nn.BatchNorm2d, []] # ImageNet's mean and deviation
  - [-1, 1, TorchVision, [256, resnet18, None, True, 3]]
  - [-1, 1, Conv, [128, 3, 1]]
head:
  - [[-1], 1, Detect, [nc]]
