"""The language server: a file per protocol feature, and no checking logic."""
