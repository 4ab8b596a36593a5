"""The libraries that playing needs, and what to do when the system cannot load one."""

LIBRARIES = {
    "av": "av",
    "chardet": "chardet",
    "cryptography": "cryptography.x509",
    "cv2-enumerate-cameras": "cv2_enumerate_cameras",
    "fastapi": "fastapi",
    "filelock": "filelock",
    "jinja2": "jinja2",
    "numpy": "numpy",
    "onnx": "onnx",
    "onnxruntime": "onnxruntime",
    "opencv-python": "cv2",
    "pillow": "PIL.Image",
    "pillow-heif": "pillow_heif",
    "platformdirs": "platformdirs",
    "psutil": "psutil",
    "pydantic": "pydantic",
    "python-calamine": "python_calamine",
    "pyyaml": "yaml",
    "rich": "rich",
    "segno": "segno",
    "typer": "typer",
    "uvicorn": "uvicorn",
    "websockets": "websockets",
    "xlsxwriter": "xlsxwriter",
}
"""Each distribution, with a module that loads its compiled part."""

REINSTALL = "Install Swineherd again. If its folder holds a .venv, delete that and start it."
_FOR_OPENCV = ("libGL", "libglib", "libgthread", "libxcb")


def remedy(error: ImportError) -> str | None:
    """What the system lacks, if the error shows that."""
    if "DLL load failed" in str(error):
        advice = (
            "Install Microsoft's Visual C++ Redistributable: "
            "https://aka.ms/vs/17/release/vc_redist.x64.exe (on ARM, vc_redist.arm64.exe)"
        )
        if "cv2" in str(error):
            advice += "\nOn an N edition of Windows, add the Media Feature Pack too."
        return advice
    if any(library in str(error) for library in _FOR_OPENCV):
        return (
            "On Debian or Ubuntu: sudo apt install libgl1 libglib2.0-0\n"
            "On Fedora: sudo dnf install mesa-libGL glib2"
        )
    return None
