"""What both packages need: errors, plugins, settings, safe saving and the shell. Importing it loads no heavy library."""
