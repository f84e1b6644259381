"""Place memory: rules about where each way leads, and routes chained from them."""
