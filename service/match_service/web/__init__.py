"""The web transport: the calls over the Connect protocol, and the pages.

Nothing is imported here, so that the command line can read the assets without loading a web server.
"""
