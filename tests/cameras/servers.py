"""Serves a video on the loopback, as unevenly as cameras and home networks do."""

import http.server
import shutil
import socket
import ssl
import subprocess
import threading
import time
from contextlib import closing, contextmanager, suppress

import pytest

from tests.cameras.waiting import until

RATE = 25
H264 = ("-c:v", "libx264", "-preset", "ultrafast", "-crf", 20, "-g", RATE, "-pix_fmt", "yuv420p")
MULTIPART = {"Content-Type": "multipart/x-mixed-replace; boundary=picture"}


def program(name):
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


def ffmpeg(*arguments):
    subprocess.run([program("ffmpeg"), "-nostdin", "-v", "error", *map(str, arguments)], check=True)


@contextmanager
def serving(respond, certificate=None):
    """Yields an address. `respond(path)` gives the headers, and the body in pieces."""

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            headers, pieces = respond(self.path)
            with suppress(OSError):
                self.send_response(200)
                for header in headers.items():
                    self.send_header(*header)
                self.end_headers()
                for piece in pieces:
                    self.wfile.write(piece)

        def log_message(self, *_):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        if certificate:
            tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            tls.load_cert_chain(certificate)
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"{'https' if certificate else 'http'}://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def whole(content):
    return {"Content-Length": len(content)}, [content]


def paced(pieces, seconds):
    began = time.monotonic()
    for number, piece in enumerate(pieces):
        time.sleep(max(0, began + number * seconds - time.monotonic()))
        yield piece


def mjpeg(pictures):
    head = b"--picture\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n"
    return (head % len(jpeg) + jpeg + b"\r\n" for jpeg in paced(pictures, 1 / RATE))


def _pieces(video, folder, *options):
    *options, pattern = options
    ffmpeg("-i", video, "-an", *options, folder / pattern)
    return [piece.read_bytes() for piece in sorted(folder.glob("piece*"))]


def _seconds(video, folder, *options):
    return _pieces(
        video, folder, *H264, "-f", "segment", "-segment_time", 1, *options, "piece%03d.ts"
    )


def bursts(video, folder):
    """MPEG-TS that arrives a second at a time."""
    seconds = _seconds(video, folder, "-individual_header_trailer", 0)
    return "/live.ts", lambda path: ({}, paced(seconds, 1))


def hls(video, folder):
    """A live playlist, which grows by a segment each second."""
    seconds, asked = _seconds(video, folder), []

    def respond(path):
        if path.endswith(".ts"):
            asked.append(time.monotonic())
            return whole(seconds[int(path[1:-3])])
        ready = min(len(seconds), 1 + int(time.monotonic() - asked[0]) if asked else 1)
        listed = "".join(f"#EXTINF:1,\n{number}.ts\n" for number in range(ready))
        return whole(f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n{listed}".encode())

    return "/live.m3u8", respond


def bad_frames(video, folder):
    """MJPEG whose tenth picture of each second is cut short."""
    pictures = _pieces(video, folder, "-q:v", 3, "piece%05d.jpg")
    cut = [jpeg[: len(jpeg) // 2] if n % RATE == 9 else jpeg for n, jpeg in enumerate(pictures)]
    return "/video", lambda path: (MULTIPART, mjpeg(cut))


def webm(video, folder):
    """As a browser records it, with no duration."""
    quickly = "-deadline", "realtime", "-cpu-used", 8, "-b:v", "2M"
    [content] = _pieces(video, folder, "-c:v", "libvpx", *quickly, "-live", 1, "piece.webm")
    return "/game.webm", lambda path: whole(content)


@contextmanager
def uneven(kind, video, folder):
    path, respond = kind(video, folder)
    with serving(respond) as address:
        yield address + path


class RtspServer:
    """MediaMTX, with FFmpeg as the camera that publishes to it. `url` has a password."""

    def __init__(self, folder):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self._port = port = free.getsockname()[1]
        self._settings = folder / "mediamtx.yml"
        self._settings.write_text(
            f"rtspAddress: 127.0.0.1:{port}\nrtspTransports: [tcp]\n"
            + "".join(f"{other}: false\n" for other in ("rtmp", "hls", "webrtc", "srt"))
            + "logLevel: error\npaths: {table: {}}\nauthInternalUsers:\n"
            "- {user: me, pass: secret, permissions: [{action: publish}, {action: read}]}\n"
        )
        self.url = f"rtsp://me:secret@127.0.0.1:{port}/table"
        self._running = []

    def start(self):
        self._run(program("mediamtx"), self._settings)
        until(self._answers)

    def publish(self, video, *options):
        played = "-nostdin", "-v", "quiet", "-re", *options, "-i", video, "-c", "copy"
        self._run(program("ffmpeg"), *played, "-rtsp_transport", "tcp", "-f", "rtsp", self.url)

    def close(self):
        while self._running:
            with self._running.pop() as process:
                process.kill()

    def _run(self, *command):
        self._running.append(subprocess.Popen(list(map(str, command))))

    def _answers(self):
        with closing(socket.socket()) as probe:
            return probe.connect_ex(("127.0.0.1", self._port)) == 0
