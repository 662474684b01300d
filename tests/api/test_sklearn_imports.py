"""Trees inside scikit-learn's pipelines, forests and boosted models."""

import json

import numpy as np
import polars as pl
import pytest
from imported_trees import assert_round_trip, assert_same_leaves, mixed_table, new_rows, notes_of
from random_tables import nodes_of
from sklearn import datasets, ensemble, preprocessing
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.feature_selection import SelectKBest
from sklearn.impute import KNNImputer, SimpleImputer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, OrdinalEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import gaintree

X, SCORE = mixed_table()
NUMBERS, TEXTS = ["age", "fare", "count"], ["sex", "town"]
CLASSES = np.array(["low", "middle", "top"])[np.digitize(SCORE, [0, 1.5])]
WEIGHTS = np.random.default_rng(5).uniform(0.2, 3, len(X))


def target_for(model):
    return SCORE if "Regressor" in type(model).__name__ else CLASSES


def leads(tree):
    splits = (node for node in nodes_of(tree) if not node.is_leaf and node.runner_up)
    return [node.winner.score - node.runner_up.score for node in splits]


@pytest.mark.parametrize("weights", [None, WEIGHTS], ids=["plain", "weighted"])
@pytest.mark.parametrize("model", [DecisionTreeRegressor(max_depth=5), DecisionTreeClassifier(max_depth=5)])
def test_with_missing_values_the_scores_are_scikit_learn_s(tmp_path, model, weights):
    y = target_for(model)
    theirs = model.set_params(random_state=0).fit(X[NUMBERS], y, weights).tree_
    tree = gaintree.from_sklearn(model, X[NUMBERS], y, weights, resamples=2, folds=3)
    total, splits = theirs.impurity * theirs.weighted_n_node_samples, theirs.children_left >= 0
    falls = (total - total[theirs.children_left] - total[theirs.children_right])[splits]
    field = tree.record.criterion.impurity.decrease_field
    ours = [getattr(node.winner, field) * node.rows for node in nodes_of(tree) if not node.is_leaf]
    assert sorted(ours) == pytest.approx(sorted(falls))
    assert min(leads(tree)) > -1e-9 and not notes_of(tree)
    rows = new_rows(X[NUMBERS], tree)
    assert_same_leaves(tree.apply(rows), model.apply(rows))
    assert_round_trip(tree, tmp_path, X[NUMBERS], y, weights)


@pytest.mark.parametrize("weights", [None, WEIGHTS], ids=["plain", "weighted"])
@pytest.mark.parametrize(
    ("forest", "reason"),
    [
        (ensemble.RandomForestClassifier(), "max_features"),
        (ensemble.RandomForestClassifier(class_weight="balanced_subsample", max_samples=0.6), "max_features"),
        (ensemble.RandomForestClassifier(class_weight={"low": 3, "middle": 1, "top": 1}), "max_features"),
        (ensemble.RandomForestRegressor(min_samples_leaf=12), "min_samples_leaf"),
        (ensemble.ExtraTreesClassifier(class_weight="balanced"), "drawn at random"),
        (ensemble.ExtraTreesRegressor(bootstrap=True), "drawn at random"),
    ],
)
def test_one_tree_of_a_forest(tmp_path, forest, reason, weights):
    y = target_for(forest)
    forest.set_params(n_estimators=3, max_depth=5, random_state=0).fit(X[NUMBERS], y, weights)
    tree = gaintree.from_sklearn(forest, X[NUMBERS], y, weights, tree=2, resamples=2, folds=3)
    rows = new_rows(X[NUMBERS], tree)
    assert_same_leaves(tree.apply(rows), forest.apply(rows)[:, 2])
    theirs = forest.estimators_[2].predict(rows.to_numpy())
    assert tree.predict(rows) == (
        pytest.approx(theirs) if y is SCORE else forest.classes_[theirs.astype(int)].tolist()
    )
    assert len(tree.rows()) == forest.estimators_[2].tree_.n_node_samples[0]
    assert reason in notes_of(tree) and "tree 2 of a forest of 3" in notes_of(tree)
    assert tree.study().evaluation.folds == 3
    assert_round_trip(tree, tmp_path, X[NUMBERS], y, weights)


@pytest.mark.parametrize("index", [0, 4])
@pytest.mark.parametrize("parameters", [{}, {"init": "zero"}, {"subsample": 0.5}])
@pytest.mark.parametrize("y", [SCORE, SCORE > 1, CLASSES], ids=["numbers", "two", "three"])
def test_one_tree_of_gradient_boosting(tmp_path, y, parameters, index):
    kind = ensemble.GradientBoostingRegressor if y is SCORE else ensemble.GradientBoostingClassifier
    table = X[NUMBERS].fillna(30)
    model = kind(n_estimators=5, random_state=0, **parameters).fit(table, y, WEIGHTS)
    tree = gaintree.from_sklearn(model, table, y, WEIGHTS, tree=index, resamples=0)
    rows = new_rows(table, tree, gaps=False)
    assert tree.predict(rows) == pytest.approx(model.estimators_.ravel()[index].predict(rows.to_numpy()))
    assert ("does not record which" in notes_of(tree)) == ("subsample" in parameters)
    assert "subsample" in parameters or min(leads(tree)) > -1e-9
    assert_round_trip(tree, tmp_path, table, y, WEIGHTS)


@pytest.mark.parametrize(
    ("model", "y", "words"),
    [
        (DecisionTreeRegressor(monotonic_cst=[1, 0, 0]), SCORE, "monotonic_cst"),
        (DecisionTreeClassifier(monotonic_cst=[1, 0, 0]), SCORE > 1, "monotonic_cst"),
        (DecisionTreeRegressor(criterion="absolute_error"), SCORE, "median"),
    ],
)
def test_leaves_predict_as_their_source_and_not_as_their_rows(tmp_path, model, y, words):
    table = X[NUMBERS].fillna(30)
    tree = gaintree.from_sklearn(
        model.set_params(max_depth=6, random_state=0).fit(table, y), table, y, folds=2
    )
    record = tree.record
    assert not np.allclose(record.outputs(), record.statistics.outputs(record.nodes.counts))
    assert tree.predict(table) == model.predict(table).tolist()
    if y is not SCORE:
        assert tree.predict_proba(table) == pytest.approx(model.predict_proba(table))
    assert words in notes_of(tree)
    assert_round_trip(tree, tmp_path, table, y)


def columns(numbers, texts, **options):
    return make_column_transformer((numbers, NUMBERS), (texts, TEXTS), **options)


ONE_HOT = OneHotEncoder(handle_unknown="ignore")
PREPARATIONS = {
    "one-hot": columns("passthrough", ONE_HOT),
    "sparse": columns(SimpleImputer(), ONE_HOT, sparse_threshold=1),
    "imputed": columns(
        make_pipeline(SimpleImputer(strategy="median", add_indicator=True), StandardScaler()),
        make_pipeline(
            SimpleImputer(strategy="most_frequent"), OneHotEncoder(handle_unknown="ignore", drop="first")
        ),
    ),
    "ordinal": columns(
        preprocessing.PowerTransformer(), OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=-1)
    ),
    "grouped": columns(
        preprocessing.MinMaxScaler(), OneHotEncoder(handle_unknown="infrequent_if_exist", max_categories=4)
    ),
    "coded numbers": make_column_transformer(
        (ONE_HOT, ["count", *TEXTS]), (FunctionTransformer(np.log), ["fare"]), sparse_threshold=0
    ),
    "selected": make_pipeline(columns(SimpleImputer(), ONE_HOT), SelectKBest(k=5)),
}


@pytest.mark.filterwarnings("ignore:Found unknown categories")
@pytest.mark.parametrize("preparation", PREPARATIONS)
def test_a_pipeline_is_shown_in_its_own_columns_and_takes_raw_rows(tmp_path, preparation):
    model = make_pipeline(PREPARATIONS[preparation], DecisionTreeClassifier(max_depth=7, random_state=0))
    tree = gaintree.from_sklearn(model.fit(X, CLASSES), X, CLASSES, resamples=2, folds=2)
    assert set(tree.record.schema.names) <= set(X)
    rows = new_rows(X, tree)
    assert_same_leaves(tree.apply(rows), model[-1].apply(model[0].transform(rows)))
    assert tree.predict(rows) == model.predict(rows).tolist()
    assert_round_trip(tree, tmp_path, X, CLASSES)


def test_a_one_hot_test_names_its_category_and_has_no_twin():
    y = np.where(X["sex"] == "male", SCORE > 2.5, SCORE > -1)
    pipeline = make_pipeline(
        columns(StandardScaler(), OneHotEncoder()), DecisionTreeClassifier(random_state=0)
    )
    search = GridSearchCV(pipeline, {"decisiontreeclassifier__max_depth": [2, 3]}, cv=2).fit(X, y)
    tree = gaintree.from_sklearn(search, X, y, test=X.assign(**{"class": y}))
    assert "sex = male" in tree.rules() and "sex = female" in tree.rules()
    assert "near_copy" not in [each.kind for each in tree.study().findings]
    assert min(leads(tree)) > -1e-9
    assert tree.study().evaluation.accuracy.value == pytest.approx(search.score(X, y))
    ages = [node.threshold for node in nodes_of(tree) if not node.is_leaf and node.column.name != "sex"]
    assert all(len(repr(each.short)) <= 8 for each in ages if each is not None)


@pytest.mark.parametrize("form", ["array", "polars", "float32"])
def test_a_pipeline_on_other_kinds_of_table(form):
    table = {
        "array": X.to_numpy(),
        "polars": pl.from_pandas(X),
        "float32": X.astype({"age": "f4", "fare": "f4"}),
    }[form]
    steps = make_column_transformer((StandardScaler(), [0, 1]), (ONE_HOT, [3, 4]))
    model = make_pipeline(steps, DecisionTreeRegressor(max_depth=6, random_state=0)).fit(table, SCORE)
    tree = gaintree.from_sklearn(model, table, SCORE)
    assert len(tree.record.schema.names) == 4
    assert tree.predict(table) == pytest.approx(model.predict(table))


@pytest.mark.parametrize(
    "preparation",
    [
        make_pipeline(columns(SimpleImputer(), "drop"), PCA(2)),
        make_pipeline(columns(SimpleImputer(), "drop"), preprocessing.Normalizer()),
        columns(KNNImputer(), "drop", verbose_feature_names_out=False),
        columns(FunctionTransformer(np.negative), "drop"),
        make_column_transformer((CountVectorizer(), "sex")),
    ],
)
def test_features_that_mix_columns_are_shown_as_they_are(preparation):
    model = make_pipeline(preparation, DecisionTreeClassifier(max_depth=3, random_state=0)).fit(X, CLASSES)
    tree = gaintree.from_sklearn(model, X, CLASSES)
    assert "already transformed" in notes_of(tree)
    assert tree.predict(model[0].transform(X)) == model.predict(X).tolist()
    with pytest.raises(gaintree.GaintreeError, match="has no column"):
        tree.predict(X)


if "categorical_features" in DecisionTreeClassifier().get_params():  # From scikit-learn 1.10.

    @pytest.mark.parametrize("splitter", ["best", "random"])
    @pytest.mark.parametrize("kind", [DecisionTreeClassifier, DecisionTreeRegressor])
    def test_splits_on_categories(tmp_path, kind, splitter):
        y = SCORE if kind is DecisionTreeRegressor else SCORE > 1
        model = kind(categorical_features=["count", *TEXTS], splitter=splitter, max_depth=6, random_state=0)
        tree = gaintree.from_sklearn(model.fit(X, y), X, y, resamples=2, folds=2)
        rows = new_rows(X, tree)
        assert_same_leaves(tree.apply(rows), model.apply(rows))
        assert splitter == "random" or min(leads(tree)) > -1e-9
        assert_round_trip(tree, tmp_path, X, y)


def test_thresholds_are_exact_and_have_a_short_form():
    table, y = datasets.load_iris(return_X_y=True)
    tree = gaintree.from_sklearn(DecisionTreeClassifier(max_depth=2, random_state=1).fit(table, y), table, y)
    threshold = tree.node(2).threshold
    assert (float(threshold), threshold.short) == (1.7500000596046448, 1.75)


@pytest.mark.parametrize(
    ("model", "options", "words"),
    [
        (ensemble.RandomForestClassifier(3), {}, "tree=N, where N is from 0 to 2"),
        (ensemble.RandomForestClassifier(3), {"tree": -1}, "from 0 to 2"),
        (DecisionTreeClassifier(), {"tree": 1}, "from 0 to 0"),
        (ensemble.GradientBoostingRegressor(loss="huber", n_estimators=2), {"tree": 0}, "not huber"),
        (ensemble.AdaBoostClassifier(n_estimators=2), {"tree": 0}, "not a AdaBoostClassifier"),
    ],
)
def test_refusals(model, options, words):
    table, y = X[["fare"]], target_for(model)
    with pytest.raises(gaintree.GaintreeError, match=words):
        gaintree.from_sklearn(model.fit(table, y), table, y, **options)


@pytest.mark.parametrize("model", [DecisionTreeRegressor(max_depth=3), ensemble.RandomForestRegressor(1)])
def test_other_rows_are_refused(model):
    table = X[NUMBERS]
    model.fit(table, SCORE)
    for rows, y in (table, SCORE + 1), (table[:40], SCORE[:40]), (table * 50, SCORE), (X, CLASSES):
        with pytest.raises(gaintree.GaintreeError, match="fitted on"):
            gaintree.from_sklearn(model, rows, y, tree=0)


@pytest.mark.parametrize(("field", "value"), [("unseen_child", 2), ("short_thresholds", [])])
def test_a_damaged_source_is_refused(tmp_path, field, value):
    model = make_pipeline(PREPARATIONS["one-hot"], DecisionTreeClassifier(max_depth=2)).fit(X, CLASSES)
    path = gaintree.from_sklearn(model, X, CLASSES, folds=0, resamples=0).save(tmp_path / "model.json")
    content = json.loads(path.read_text(encoding="utf-8"))
    source = content["record"]["source"]
    source[field] = value and [value] * len(source[field])
    path.write_text(json.dumps(content), encoding="utf-8")
    with pytest.raises(gaintree.GaintreeError, match="damaged: source"):
        gaintree.load(path)
