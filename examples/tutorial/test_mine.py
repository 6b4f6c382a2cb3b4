from ndtbench.conformance import check_method


def test_detect_keeps_the_contract():
    check_method("mine.py:detect", "multiview_novelty")
