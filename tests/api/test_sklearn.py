import sys
from importlib import import_module

import numpy as np
import pandas as pd
import polars as pl
import pytest
from msgspec import structs
from random_tables import nodes_of
from scipy import sparse
from sklearn import datasets
from sklearn.ensemble import AdaBoostClassifier
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import parametrize_with_checks
from support import table

import gaintree
from gaintree.options.declarations import GrowOptions
from gaintree.sklearn import GainTreeClassifier, GainTreeRegressor


@parametrize_with_checks(
    [GainTreeClassifier(), GainTreeClassifier("c45"), GainTreeClassifier("cart"), GainTreeRegressor()]
)
def test_estimator_checks(estimator, check):
    check(estimator)


def test_the_estimator_takes_every_growing_option():
    options = structs.asdict(GrowOptions()).keys() - {"seed", "validation"}
    assert options <= GainTreeClassifier().get_params().keys()
    assert options - {"criterion", "costs", "positive"} <= GainTreeRegressor().get_params().keys()


def test_the_regressor_is_the_default_regression_tree():
    frame = pd.read_csv(table("penguins"), na_values="?").dropna(subset="body_mass_g")
    X, y = frame.drop(columns="body_mass_g"), frame["body_mass_g"]
    model = GainTreeRegressor().fit(X, y)
    assert model.predict(X).tolist() == gaintree.fit(X, y).predict(X)
    assert gaintree.verify(model.tree_, frame)
    assert GainTreeRegressor(max_leaves=3).fit(X, y).tree_.record.leaf_count == 3


def test_costs_make_the_classifier_name_the_costly_class_more_often(vote):
    X, y = vote
    plain, careful = (
        GainTreeClassifier(max_leaves=2, costs=each).fit(X, y) for each in (None, {"democrat": 90})
    )
    assert (careful.predict(X) == "democrat").sum() > (plain.predict(X) == "democrat").sum()


@pytest.fixture
def vote():
    frame = pd.read_csv(table("vote"))
    return frame.drop(columns="Class"), frame["Class"]


def test_text_columns_are_taken_as_they_are(vote):
    X, y = vote
    expected = gaintree.fit(table("vote"), algorithm="id3").predict(table("vote"))
    for rows in (X, X.to_numpy(), X.to_numpy().tolist()):
        assert GainTreeClassifier().fit(rows, y).predict(rows).tolist() == expected


def test_in_a_pipeline_and_a_grid_search(vote):
    pipeline = make_pipeline(FunctionTransformer(), GainTreeClassifier())
    search = GridSearchCV(pipeline, {"gaintreeclassifier__max_depth": [0, 2]}, cv=3, error_score="raise").fit(
        *vote
    )
    assert search.best_params_ == {"gaintreeclassifier__max_depth": 2}
    assert search.best_score_ > 0.9


def test_boosted_stumps_beat_one_stump():
    X, y = datasets.make_hastie_10_2(400, random_state=0)
    stump = GainTreeClassifier(max_depth=1)
    boosted = AdaBoostClassifier(stump, n_estimators=60, random_state=0)
    assert cross_val_score(boosted, X, y, cv=2).mean() > cross_val_score(stump, X, y, cv=2).mean() + 0.1


@pytest.mark.parametrize(
    ("load", "gaps", "parameters"),
    [
        (datasets.load_iris, False, {}),
        (datasets.load_wine, True, {"criterion": "entropy"}),
        (datasets.load_iris, True, {"class_weight": {0: 1, 1: 2.5, 2: 0.5}}),
        (datasets.load_breast_cancer, False, {"splitter": "random", "max_leaf_nodes": 12}),
        (datasets.load_breast_cancer, True, {"ccp_alpha": 0.005}),
    ],
)
def test_from_sklearn_is_the_same_tree(load, gaps, parameters):
    X, y = load(return_X_y=True, as_frame=True)
    if gaps:
        X = X.mask(np.random.default_rng(0).random(X.shape) < 0.15)
    model = DecisionTreeClassifier(random_state=0, **parameters).fit(X[::2], y[::2])
    tree = gaintree.from_sklearn(model, X[::2], y[::2], resamples=5)
    assert tree.predict(X) == model.predict(X).tolist()
    assert tree.predict_proba(X) == pytest.approx(model.predict_proba(X))
    impurities = [node.gini if model.criterion == "gini" else node.entropy for node in nodes_of(tree)]
    assert sorted(impurities) == pytest.approx(sorted(model.tree_.impurity))
    assert sorted(node.rows for node in nodes_of(tree)) == pytest.approx(
        sorted(model.tree_.weighted_n_node_samples)
    )
    assert len(tree.node().candidates) == X.shape[1]
    evaluation = tree.study().evaluation
    assert evaluation.accuracy.value < evaluation.training_accuracy


def test_from_sklearn_can_be_saved_and_verified(tmp_path):
    iris = datasets.load_iris(as_frame=True)
    tree = gaintree.from_sklearn(
        DecisionTreeClassifier(max_depth=3).fit(iris.data, iris.target), iris.data, iris.target
    )
    assert gaintree.verify(tree.save(tmp_path / "model.json"), iris.frame)


def test_from_sklearn_refuses_other_rows():
    X, y = datasets.load_iris(return_X_y=True)
    with pytest.raises(gaintree.GaintreeError, match="fitted on"):
        gaintree.from_sklearn(DecisionTreeClassifier().fit(X, y), X[::3], y[::3])


@pytest.mark.parametrize("form", ["one-hot", "polars", "sparse", "numbered", "nullable"])
def test_from_sklearn_takes_what_the_model_takes(vote, form):
    dummies, y = pd.get_dummies(vote[0]), vote[1]
    X = {
        "one-hot": dummies,
        "polars": pl.DataFrame(dummies.to_dict("list")),
        "sparse": sparse.csr_matrix(dummies.to_numpy()),
        "numbered": pd.DataFrame(dummies.to_numpy(float)),
        "nullable": dummies.astype("Int64").mask(np.eye(*dummies.shape, dtype=bool)),
    }[form]
    model = DecisionTreeClassifier(random_state=0).fit(X, y, 2.0)
    assert gaintree.from_sklearn(model, X, y, 2.0).predict(X) == model.predict(X).tolist()


def test_a_one_hot_file_of_true_and_false(vote, tmp_path):
    X, y, path = pd.get_dummies(vote[0]), vote[1], tmp_path / "one-hot.csv"
    X.join(y).to_csv(path, index=False)
    assert "True,False" in path.read_text()
    model = DecisionTreeClassifier(max_depth=4, random_state=0).fit(X, y)
    tree = gaintree.from_sklearn(model, X, y, test=path, resamples=0)
    assert tree.predict(path) == model.predict(X).tolist()
    assert tree.predict(X.to_numpy()) == model.predict(X).tolist()
    assert tree.explain(X.iloc[0]).prediction == model.predict(X[:1])[0]
    assert tree.study().evaluation.accuracy.value == pytest.approx(model.score(X, y))
    assert gaintree.verify(tree, path)


@pytest.mark.parametrize("least", [15, 0.1])
def test_no_rival_wins_by_a_cut_that_the_model_could_not_make(least):
    X, y = datasets.load_breast_cancer(return_X_y=True)
    model = DecisionTreeClassifier(min_samples_leaf=least, random_state=0).fit(X, y)
    for node in nodes_of(gaintree.from_sklearn(model, X, y)):
        if not node.is_leaf:
            eligible = [each.score for each in node.candidates if each.standing == 0]
            assert node.winner.score == pytest.approx(max(eligible))


def test_the_scale_of_light_sample_weights_does_not_matter(vote):
    plain, light = (GainTreeClassifier("c45").fit(*vote, np.full(435, each)) for each in (1, 1 / 512))
    assert light.predict_proba(vote[0]) == pytest.approx(plain.predict_proba(vote[0]))


def test_numbered_columns_keep_their_types():
    X = pd.DataFrame({7: pd.Categorical([1, 2, 3] * 2), 3: [0.5] * 6})
    model = GainTreeClassifier(random_state=np.int64(3)).fit(X, [0, 1, 0] * 2)
    assert (model.tree_.record.split_count, model.tree_.record.settings.seed) == (1, 3)
    assert model.predict(X).tolist() == [0, 1, 0] * 2


@pytest.mark.parametrize("centre", [0, 1e-3, 1, -300, 2**24, 1.7e9, -1.7e12, 1e20, 1e30])
def test_from_sklearn_routes_new_rows_as_the_model_does(centre):
    random = np.random.default_rng(0)
    spread = max(abs(centre) * 1e-4, 1e-3)
    X, new = (centre + spread * random.normal(size=(rows, 2)) for rows in (300, 3000))
    y = random.integers(3, size=300)
    model = DecisionTreeClassifier(random_state=0).fit(X, y)
    tree = gaintree.from_sklearn(model, X, y)
    # The hardest rows lie on a threshold, ours or the model's, or on the next number either side of it.
    cuts = np.append(model.tree_.threshold[model.tree_.feature >= 0], tree.record.nodes.threshold)
    cuts = cuts[~np.isnan(cuts)]
    edges = np.concatenate([cuts, np.nextafter(cuts, np.inf), np.nextafter(cuts, -np.inf)])
    new = np.vstack([new, random.choice(edges, (6000, 2))])
    assert tree.predict(new) == model.predict(new).tolist()


@pytest.mark.parametrize("class_weight", [None, "balanced", {0: 2, 1: 1, 2: 0}])
@pytest.mark.parametrize(
    "weights", [None, np.arange(130) % 4, np.linspace(0.1, 3, 130)], ids=["none", "whole", "real"]
)
def test_a_weighted_model_is_called_weighted_and_verifies(tmp_path, class_weight, weights):
    iris = datasets.load_iris(as_frame=True).frame[:130]
    X, y = iris.drop(columns="target"), iris["target"]
    model = DecisionTreeClassifier(max_depth=3, class_weight=class_weight, random_state=0).fit(X, y, weights)
    tree = gaintree.from_sklearn(model, X, y, weights, folds=0, resamples=0)
    assert tree.record.schema.weighted == (class_weight is not None or weights is not None)
    saved = tree.save(tmp_path / "model.json")
    assert gaintree.verify(saved, X, y=y, weight=weights)
    if weights is not None:
        assert gaintree.verify(saved, iris.assign(w=weights), weight="w")
        assert not gaintree.verify(saved, iris, weight=weights[::-1])
        with pytest.raises(gaintree.GaintreeError, match="grown with weights"):
            gaintree.verify(saved, iris)


@pytest.mark.parametrize("weights", [np.arange(435) % 3, np.full(435, 1 / 512)], ids=["counts", "light"])
def test_a_weighted_estimator_verifies(vote, weights):
    X, y = vote
    tree = GainTreeClassifier("c45").fit(X, y, weights).tree_
    assert gaintree.verify(tree, X, y=y, weight=weights)
    with pytest.raises(gaintree.GaintreeError, match="grown with weights"):
        gaintree.verify(tree, X, y=y)


def test_without_scikit_learn_the_import_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn.base", None)
    monkeypatch.delitem(sys.modules, "gaintree.sklearn")
    with pytest.raises(ModuleNotFoundError, match=r"pip install 'gaintree\[sklearn\]'"):
        import_module("gaintree.sklearn")
