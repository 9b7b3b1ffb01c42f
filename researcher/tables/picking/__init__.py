"""The model that picks the rows, the columns and the operation, and tables as it is shown them."""
