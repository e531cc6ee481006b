"""Whether an installation is well: for `doctor`, the health endpoint and the administrator's page."""
