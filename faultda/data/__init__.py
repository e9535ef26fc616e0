"""Recordings: catalogs, file readers, downloads, the simulator and window sampling."""
