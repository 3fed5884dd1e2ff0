"""The page. `python app.py --help` lists its options."""

from demo.cli import main

if __name__ == "__main__":
    main()
