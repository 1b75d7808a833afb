"""Underground Movement as steps. Nothing opened in play shows a third seat a face or a count."""
