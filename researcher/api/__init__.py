"""The public API, and the jobs that span several stores."""
