"""From bytes to tables: `formats` recognises a file, and each format has its reader."""
