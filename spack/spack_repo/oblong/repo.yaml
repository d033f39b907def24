repo:
  namespace: oblong
  api: v2.0
