"""Results as JSON, HTML, SARIF and annotations."""
