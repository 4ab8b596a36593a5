"""The live game's HTTP and WebSocket API, as docs/http-api.md describes it."""
