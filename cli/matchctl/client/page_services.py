"""Gives an application the calls that only the pages make.

They are put together here since some need the command line's readers of files, which the service cannot import.
"""

from match_service.application.application import Application


def add_page_services(application: Application) -> Application:
    return application
