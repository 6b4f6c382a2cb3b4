"""A turbine disc forging: its scans as voxels, or its resels drawn directly."""
