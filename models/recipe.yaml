# What `python scripts/rebuild_model.py` follows. README.md beside this file explains the choices.
format: 2
start: 77e43d1
imagenet: timm/resnet18.a1_in1k
backdrops: # Debian: tuxpaint-stamps-default, mate-backgrounds, lomiri-wallpapers-16.04 and -20.04
  - /usr/share/tuxpaint/stamps
  - /usr/share/backgrounds
detector: {steps: 3600, batch: 24, learning_rate: 0.0005, decay: 0.8, real_share: 0.08}
classifier: {steps: 8300, batch: 48, learning_rate: 0.0012, decay: 0.75, real_share: 0.11}
change: {steps: 6000, batch: 128, learning_rate: 0.02, decay: 0.8}
arrival: {steps: 8000, batch: 32, learning_rate: 0.003, decay: 0.8}
judge_pairs: 1200
calibration_throws: 480
calibration_games: 22
