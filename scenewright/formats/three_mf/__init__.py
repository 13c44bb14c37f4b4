"""3MF, the slicers' format: a zip of XML with units, names and colours."""
