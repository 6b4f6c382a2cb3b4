import numpy as np
import pytest
from hmmlearn.hmm import GaussianHMM
from scipy.special import logit
from sklearn.decomposition import PCA
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import OneClassSVM

from ndtbench.conformance import check_on_source
from ndtcore.errors import InputError
from ndtcore.resonance import detectors, markov, methods
from ndtcore.resonance.examples import Examples, flat
from ndtcore.resonance.protocols import stratified_folds
from ndtcore.specimen import Flaw, Specimen

RECIPES = [
    {"classifier": "hmm", "options": {"iterations": 2}},
    {"classifier": "svm", "search": True, "options": {"gamma": [1e-9, 1e-4], "nu": [0.1]}},
    {"classifier": "svm", "features": "secondary", "options": {"gamma": [0], "nu": [0.1]}},
    {"classifier": "isolation_forest", "options": {"trees": 15}},
    {"classifier": "pca_residual", "search": True, "scaling": ["none", "cell"]},
]


def parts(rng, count, flawed, role="test"):
    """A defective part is louder."""
    features = rng.standard_normal((count, 2, 40, 30), np.float32) + 4 * flawed
    return [Specimen({"primary": f}, [Flaw()] * flawed, role=role) for f in features]


def source(rng):
    train = parts(rng, 20, False, "train") + parts(rng, 5, True, "train")
    return train + parts(rng, 4, False) + parts(rng, 4, True)


@pytest.fixture
def good_and_tested():
    features = np.random.default_rng(0).standard_normal((30, 50, 4)).cumsum(axis=1)
    return Examples(features[:24], np.ones(24, bool), np.arange(24)), features[24:]


@pytest.mark.parametrize("recipe", RECIPES)
def test_a_detector_conforms_finds_the_defects_and_fits_nothing_on_test_data(recipe):
    check_on_source(methods.classify, source, output="score", parameters=recipe, examples=1)
    specimens = source(np.random.default_rng(0))
    train, test = specimens[:25], [specimen.data for specimen in specimens[25:]]
    scores = methods.classify(train, test, np.random.default_rng(1), **recipe)
    assert scores[4:].min() > scores[:4].max()
    alone = methods.classify(train, test[:1], np.random.default_rng(1), **recipe)
    assert alone[0] == pytest.approx(scores[0], abs=1e-7)


def test_the_svm_gives_scikit_learns_distance(good_and_tested):
    examples, tested = good_and_tested
    ((_, ours),) = detectors.svm(examples, tested, None, gamma=[1e-4], nu=[0.3])
    theirs = OneClassSVM(gamma=1e-4, nu=0.3, tol=1e-6).fit(flat(examples.good))
    weights = theirs.dual_coef_[0]
    norm = np.sqrt(weights @ rbf_kernel(theirs.support_vectors_, gamma=1e-4) @ weights)
    assert logit(ours) == pytest.approx(theirs.decision_function(flat(tested)) / norm, abs=1e-3)


def test_the_residual_is_scikit_learns(good_and_tested):
    examples, tested = good_and_tested
    ((_, ours),) = detectors.pca_residual(examples, tested, None, rank=[5])
    pca = PCA(5, svd_solver="full").fit(flat(examples.good))
    errors = flat(tested) - pca.inverse_transform(pca.transform(flat(tested)))
    assert -logit(ours) == pytest.approx((errors**2).mean(axis=1))


def test_the_hmm_is_hmmlearns_and_scores_by_equation_2(good_and_tested):
    examples, tested = good_and_tested
    theirs = markov.train_hmm(examples.good, 3, GaussianHMM)
    nll = -np.array([theirs.score(recording) for recording in tested])
    ((_, ours),) = markov.hmm(examples, tested, None, iterations=3, gamma_from_test=True)
    assert ours == pytest.approx(10 ** (-nll / nll.mean()))


def test_the_hmm_keeps_its_direction_when_densities_exceed_one(good_and_tested):
    examples, tested = good_and_tested
    small = Examples(examples.features / 100, examples.intact, examples.groups)
    ((_, scores),) = markov.hmm(small, np.array([tested[0] / 100, tested[0] / 10]), None)
    assert scores[0] > 1 and scores[0] > scores[1]


def test_late_fusion_is_the_mean_of_the_channels():
    specimens, recipe = source(np.random.default_rng(0)), {"classifier": "pca_residual"}

    def scores(channels):
        own = [Specimen({"primary": s.data["primary"][channels]}, s.flaws) for s in specimens]
        return methods.classify(own[:25], [s.data for s in own[25:]], None, **recipe)

    assert scores([0, 1]) == pytest.approx((scores([0]) + scores([1])) / 2)


def test_a_fold_is_scored_by_the_model_that_never_heard_it():
    intact = np.arange(180) < 160
    folds = stratified_folds(np.random.default_rng(0), intact)
    assert set(np.bincount(folds[intact])) == {32} and set(np.bincount(folds[~intact])) == {4}
    train = [Specimen({"fold": fold, "recording": n}) for n, fold in enumerate(folds)]

    def names_unheard(train, test, rng):
        heard = {specimen.data["recording"] for specimen in train}
        assert len(heard) == 144
        return [-1 if inputs["recording"] in heard else inputs["recording"] for inputs in test]

    test = [specimen.data for specimen in train[::-1] * 2]
    scores = methods.by_fold(names_unheard, train, test, None, "fold")
    assert scores.tolist() == [inputs["recording"] for inputs in test]


@pytest.mark.parametrize(
    ("recipe", "cause"),
    [({"classifier": "svn"}, "no classifier is named svn"), (RECIPES[1], "needs defective")],
)
def test_a_recipe_that_cannot_run_says_why(recipe, cause):
    train = parts(np.random.default_rng(0), 10, False)
    with pytest.raises(InputError, match=cause):
        methods.classify(train, [train[0].data], np.random.default_rng(0), **recipe)
