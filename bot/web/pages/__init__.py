"""One module for each page, with its forms and its JSON route."""
