"""From the bytes of a file to a table: text → records → layout → typed columns."""
