"""What an operator's own site is given: its users' logins, and webhooks."""
