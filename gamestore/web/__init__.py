"""The network: the `protocol`, the `server` and `client` that speak it, and the browser's `page`."""
