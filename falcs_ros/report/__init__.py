"""Rules and runs, as people read them."""
