"""The `thesis` profile: chapter 3 of the thesis, a module for each mechanism."""
