"""The full-screen table and the menu. Importing anything in here loads Textual."""
