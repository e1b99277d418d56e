"""The logs in SQL, with the journal that orders them and the projections that follow them."""
