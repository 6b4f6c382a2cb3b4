only: [multiview_novelty]
studies:
  multiview_novelty:
    methods:
      top_three: mine.py:detect
