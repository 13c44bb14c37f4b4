"""Tables of equipment: CSV, TSV and XLSX read as an upsert, and the inventory that is written as CSV."""
