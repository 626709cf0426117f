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
    # The first release set no go_package, so its Go users give their own import paths, which take precedence.
    - FILE_SAME_GO_PACKAGE
