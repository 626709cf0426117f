"""Where the program starts. It loads next to nothing before it has taken charge of Ctrl-C."""

from matchctl.interrupts import quit_on_interrupt


def start() -> None:
    quit_on_interrupt()
    from matchctl.main import main

    main()


if __name__ == "__main__":
    start()
