"""How right a method is, and whether that figure can be trusted."""
