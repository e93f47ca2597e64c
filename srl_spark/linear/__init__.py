"""Linear models over integer columns. Knows no linguistics."""
