# What `python scripts/rebuild_model.py` follows. README.md beside this file explains the choices.
format: 1
imagenet: timm/resnet18.a1_in1k
backdrops: # Debian: tuxpaint-stamps-default, mate-backgrounds, lomiri-wallpapers-16.04 and -20.04
  - /usr/share/tuxpaint/stamps
  - /usr/share/backgrounds
finder: {steps: 14000, batch: 24, pace: 0.008, decay: 0.7, real_share: 0.06}
reader: {steps: 16000, batch: 64, pace: 0.009, decay: 0.75, real_share: 0.06}
sentry: {steps: 6000, batch: 128, pace: 0.02, decay: 0.8}
judge_pairs: 7000
calibration_throws: 600
