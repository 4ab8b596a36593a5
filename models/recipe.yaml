# What `python scripts/rebuild_model.py` follows. README.md beside this file explains the choices.
format: 3
imagenet: timm/resnet18.a1_in1k
backdrops: # Debian: tuxpaint-stamps-default, mate-backgrounds, lomiri-wallpapers-16.04 and -20.04
  - /usr/share/tuxpaint/stamps
  - /usr/share/backgrounds
renderer: 1
shard_size: 1000
scenes: {lone: 220000, overhead: 300000, pairs: 140000, decoys: 50000, views: 100000}
detector: {steps: 14000, batch: 24, learning_rate: 0.002, turn: 0.01, decay: 0.8, real_share: 0.08}
classifier: {steps: 13000, batch: 64, learning_rate: 0.002, turn: 0.01, decay: 0.8, real_share: 0.08}
poses: {steps: 8000, batch: 16, learning_rate: 0.002, turn: 0.01, decay: 0.8, real_share: 0.08}
change: {steps: 6000, batch: 128, learning_rate: 0.02, decay: 0.8}
arrival: {steps: 8000, batch: 32, learning_rate: 0.003, decay: 0.8}
judge_pairs: 1200
calibration_throws: 480
calibration_games: 22
