antidrift_subfolders()
