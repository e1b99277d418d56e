"""The full screen, built on Textual. It draws views and sends answers, and holds no rules."""
