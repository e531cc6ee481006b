#!/usr/bin/env python3
from feedback.cli import main

if __name__ == "__main__":
    main()
