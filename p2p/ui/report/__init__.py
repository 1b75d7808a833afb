"""An audit, told to people: as text, one call at a time, or as a page."""
