"""Where the program starts. It loads next to nothing before it has taken charge of Ctrl-C."""

import gc

from matchctl.interrupts import quit_on_interrupt


def start() -> None:
    quit_on_interrupt()
    # The program makes many objects and few cycles, and would set off a collection after every 700.
    gc.set_threshold(50_000)
    from matchctl.main import main

    main()


if __name__ == "__main__":
    start()
