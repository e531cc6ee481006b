"""Zip archives of rows and files: backups, and exports of one person or class."""
