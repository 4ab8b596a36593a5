# What `python scripts/rebuild_model.py` follows. README.md beside this file explains the choices.
format: 1
imagenet: timm/resnet18.a1_in1k
backdrops: # Debian: tuxpaint-stamps-default, mate-backgrounds, lomiri-wallpapers-16.04 and -20.04
  - /usr/share/tuxpaint/stamps
  - /usr/share/backgrounds
finder: {steps: 5500, batch: 24, pace: 0.008, decay: 0.7, real_share: 0.06}
reader: {steps: 3800, batch: 40, pace: 0.009, decay: 0.7, real_share: 0.1}
judge_pairs: 1800
