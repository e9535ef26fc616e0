"""What everything shares: errors, limits, names, settings, numerics and the domain pair."""
