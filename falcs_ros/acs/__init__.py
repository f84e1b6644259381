"""The discrete anticipatory classifier system, with planning. It knows nothing of Gymnasium."""
