"""What a page is sent: tables, sentences and verdicts as plain data. Its shape is not public API."""
