"""Labels for people and for other tools: on a terminal, on a page, in a notebook and in other formats."""
