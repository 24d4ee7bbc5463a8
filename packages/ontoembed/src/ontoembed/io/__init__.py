"""Input and output for both packages and the plugins: files, tables, saved folders and the shell."""
