"""What is legal and who loses, as plain functions that know no cryptography."""
