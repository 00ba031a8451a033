"""The files that users bring, one module a format, and the files that widthwise writes."""
