"""Where a character means something other than its code says. Each module gives what to write instead."""
