"""The guard against losing text in silence: what a reader kept is compared with what the file holds."""
