"""Report output: the Jinja2 environment, the shared templates and styles, and Markdown tables."""
