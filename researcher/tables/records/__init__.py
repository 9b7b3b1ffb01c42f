"""Tables whose rows are records, which are filtered, counted and added up with SQL."""
