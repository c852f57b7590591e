"""Accounts, records, ratings and journals, in SQL."""
