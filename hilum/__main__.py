"""`python -m hilum`, which is how `accelerate launch -m hilum train` starts each process."""

from hilum.cli import main

if __name__ == "__main__":
    main()
