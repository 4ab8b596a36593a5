# What `python scripts/rebuild_model.py` follows. README.md beside this file explains the choices.
format: 1
imagenet: timm/resnet18.a1_in1k
backdrops: # Debian: tuxpaint-stamps-default, mate-backgrounds, lomiri-wallpapers-16.04 and -20.04
  - /usr/share/tuxpaint/stamps
  - /usr/share/backgrounds
finder: {steps: 6000, batch: 24, pace: 0.015, decay: 0.6, real_share: 0.06}
reader: {steps: 6000, batch: 40, pace: 0.015, decay: 0.6, real_share: 0.1}
