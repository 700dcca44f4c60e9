"""What every reader and writer needs: archives, text, tables, XML, limits and atomic writes."""
