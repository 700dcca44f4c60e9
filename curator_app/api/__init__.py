"""The Python API. It takes paths and strings, and gives the plain values of the JSON lines."""
