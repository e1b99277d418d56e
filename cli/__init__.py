"""The command line: prompts and drawing. No rules, and no SQL."""
