"""Training the networks with ultralytics. Only this package needs PyTorch."""

import os

# ultralytics would otherwise send analytics and install packages by itself.
os.environ["YOLO_OFFLINE"] = "true"
os.environ["YOLO_AUTOINSTALL"] = "false"
os.environ.setdefault("YOLO_VERBOSE", "false")
