"""What `import gamestore` gives a program. Import these names from there: this package's layout may change."""
