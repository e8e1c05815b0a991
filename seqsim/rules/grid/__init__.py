"""The one reader of boards and positions. Its rules are stated in docs/variants.md."""
