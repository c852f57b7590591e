"""HTTP: the page, the WebSocket, the JSON API, health and metrics."""
