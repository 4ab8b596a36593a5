"""The live game's HTTP and WebSocket API, as docs/reference/http-api.md describes it."""
