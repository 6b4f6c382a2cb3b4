"""POD at the threshold that a ring's own shifts set, with no flaw-free rings to calibrate on."""

from ndtbench.metrics import Metric, Value
from ndtbench.trials import Trial
from ndtcore.stats.resampling import Draws, rate

_LEVEL = 0.05


def _pod_at_p(trial: Trial, draws: Draws) -> Value:
    if trial.p_values is None:
        return None
    flaws = Trial(trial.truth, trial.scores.assign(score=-trial.scores["p_value"])).flaws
    return rate(flaws.where(flaws.values >= -_LEVEL), draws), len(flaws)


pod_at_p5 = Metric("pod_at_p5", f"POD at p-value {_LEVEL} (fraction)", "higher", _pod_at_p)
