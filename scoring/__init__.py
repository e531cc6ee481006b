"""Recording and prompt in, analysis out. A plain library: no Django, Celery or Channels."""
