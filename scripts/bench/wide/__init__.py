"""Times each feature through each interface, small and large."""
