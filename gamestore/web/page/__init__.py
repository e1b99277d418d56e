"""The browser's files, which the server sends and an exported replay embeds."""
