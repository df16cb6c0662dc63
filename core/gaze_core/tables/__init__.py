"""The one reader of CSV tables and workbooks, as people save them."""
