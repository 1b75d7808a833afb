"""The books, for people and for programs: text, JSON, CSV and a page."""
