"""What can be decided without a look: by earlier decisions, exact names or confidence."""
