import shutil

import nbformat
from docs.samples import ROOT
from nbclient import NotebookClient


def test_the_starter_notebook_runs_and_every_cell_shows_something(tmp_path):
    shutil.copytree(ROOT / "data", tmp_path / "data")
    notebook = nbformat.read(ROOT / "starter.ipynb", as_version=4)
    nbformat.validate(notebook)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not any(cell.outputs for cell in cells), "Clear the outputs, which would go out of date."

    NotebookClient(notebook, timeout=300).execute(cwd=tmp_path)

    shown = {cell.id: cell.outputs[-1].data for cell in cells}
    assert "tear rate" in shown["tree"]["image/svg+xml"]
    assert "0.549" in shown["gains"]["text/html"]
    assert "<iframe" in shown["report"]["text/html"]
    assert (tmp_path / "credit.html").is_file()
    assert [output.text for cell in cells for output in cell.outputs if output.get("name") == "stderr"] == []
