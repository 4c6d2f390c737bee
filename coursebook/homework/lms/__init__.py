"""The files of learning management systems: rosters, bulk downloads and uploads."""
