"""Draws a tree as a user of the peers would: `peer_picture.py scikit-learn|dtreeviz TABLE OUT.svg`."""

import sys
from pathlib import Path

import graphviz
import pandas as pd
from sklearn.tree import DecisionTreeClassifier, export_graphviz

tool, source, output = sys.argv[1:]
table = pd.read_csv(source)
X = table.iloc[:, :-1].apply(lambda column: column if column.dtype.kind in "if" else pd.factorize(column)[0])
y, classes = pd.factorize(table.iloc[:, -1])
model = DecisionTreeClassifier(criterion="entropy", random_state=0).fit(X.to_numpy(), y)
names = {"feature_names": list(X.columns), "class_names": list(classes)}
if tool == "dtreeviz":
    import dtreeviz

    dtreeviz.model(model, X.to_numpy(), y, target_name=table.columns[-1], **names).view().save(output)
else:
    Path(output).write_bytes(graphviz.Source(export_graphviz(model, filled=True, **names)).pipe("svg"))
