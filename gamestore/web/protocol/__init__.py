"""What the server and its clients share: messages and links."""
