"""Work on the data as a whole: backups, restoring, copying, erasing and counting."""
