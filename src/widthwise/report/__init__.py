"""Results as people read them: sentences, plots and the HTML pages."""
