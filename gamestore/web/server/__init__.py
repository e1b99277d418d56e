"""HTTP, the WebSocket and the page; and the client that `join` and `--server` use."""
