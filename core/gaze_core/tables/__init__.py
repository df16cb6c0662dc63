"""The one reader of CSV tables, as people save them."""
