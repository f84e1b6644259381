"""What every layer needs: errors, files and declared settings."""
