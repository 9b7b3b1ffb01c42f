"""E-mail, in each form in which it is saved."""
