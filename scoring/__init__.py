"""Recording and prompt in, analysis out. A plain library: no Django, Celery or Channels."""

import os

# By default an idle OpenMP thread spins for milliseconds, which makes the models five times slower whenever another
# program holds a core. PyTorch and CTranslate2 read this once, as they are imported.
os.environ.setdefault("GOMP_SPINCOUNT", "3000")
