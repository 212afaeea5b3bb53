"""What a paste tells besides its errors: the asker's system, versions and attempts."""
