"""Reads a CSV file and grows its whole tree, with no needless import: `one_fit.py WHO TABLE TARGET`."""

import sys

YDF_WHOLE_TREE = {"max_depth": -1, "min_examples": 1, "validation_ratio": 0.0}


def main(who, source, target):
    if who == "gaintree":
        import gaintree

        gaintree.fit(source, target=target, algorithm="id3")
    elif who == "ydf":
        import ydf

        ydf.CartLearner(label=target, **YDF_WHOLE_TREE).train(f"csv:{source}")
    else:
        import pandas as pd
        from sklearn.tree import DecisionTreeClassifier

        table = pd.read_csv(source).apply(
            lambda each: each if each.dtype.kind in "if" else pd.factorize(each)[0]
        )
        DecisionTreeClassifier(criterion="entropy").fit(table.drop(columns=target), table[target])


if __name__ == "__main__":
    main(*sys.argv[1:])
