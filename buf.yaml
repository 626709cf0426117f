version: v2
modules:
  - path: proto
lint:
  use:
    - STANDARD
    - COMMENT_MESSAGE
    - COMMENT_ENUM
    - COMMENT_RPC
    - COMMENT_SERVICE
breaking:
  use:
    - FILE
  ignore:
    # Only the pages of the same release call these.
    - proto/match_api/pages
  except:
    # The first release set none, so a check against it would fail. tests/released/surface_2.py holds them instead.
    - FILE_SAME_GO_PACKAGE
