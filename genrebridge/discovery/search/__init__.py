"""From a query's text to ranked items."""
